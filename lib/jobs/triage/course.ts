import { posix } from "node:path";
import { maxBy, sortBy, uniq } from "es-toolkit";
import { readCommitsMentioning, readOutcomesNear } from "@/lib/db/incidents/evidence";
import { testPath } from "@/lib/parse/test-names";
import { outlivedReverts } from "@/lib/triage/incidents/blame";
import type { Milestone } from "@/lib/triage/incidents/details";
import { breakagesOf, failingPositions, keysOf, shapesIn, testsOf } from "@/lib/triage/incidents/leads";
import { closingOf, endingMembers, lastOf, most, rangeOf, type Closing } from "@/lib/triage/incidents/ranges";
import { evidentRemedy, likelyRemedy, type Remedy } from "@/lib/triage/incidents/remedy";
import { disabling, enablesAny, filesOfTest, hideableTests, reenabling } from "@/lib/triage/incidents/switches";
import type { PlacedCommit, Symptom } from "@/lib/triage/incidents/types";
import { passesAmong, type Inquiry } from "./inquiry";
import type { Pass } from "./pass";
import { rank } from "./rank";

/** A disabled test is watched for this many commits. */
const WATCHED = 5000;
const TESTS_COMPARED = 20;

/** What the commits did about a failure after it began. */
export interface Course {
  remedy: Remedy | null;
  milestones: Milestone[];
  /** A revert was meant for it and did not help. */
  outlivedRevert: boolean;
  /** Where its test is disabled: the last position that can still bring it back, and the one that has. */
  watch: { until: number; enabledAt: number | null } | null;
}

const milestone = (kind: Milestone["kind"], text: string, { sha, time }: PlacedCommit): Milestone => ({
  kind,
  text,
  sha,
  at: time.getTime(),
});

const hideable = (pass: Pass, symptoms: Symptom[]): string[] =>
  hideableTests(symptoms.flatMap((one) => keysOf(one, pass.keys)));

async function findRemedy(
  pass: Pass,
  symptoms: Symptom[],
  closing: Closing,
  { evidence }: Inquiry,
  suspect: Suspected,
): Promise<Remedy | null> {
  const lastToFail = new Set(
    shapesIn(symptoms).filter((shape) => endingMembers(shape).some((one) => lastOf(one) === closing.after)),
  );
  const links = await pass.linksFrom(closing.after, closing.upTo);
  // A follow-up after which the test failed in another way fixed nothing.
  const failedOtherwise = most(breakagesOf(symptoms).flatMap(({ laterFailure }) => laterFailure?.position ?? []));
  const aftermath = {
    closing,
    commits: closing.upTo === null ? [] : await pass.commits(closing.after, closing.upTo),
    links: links.filter(({ kind, fromPosition }) => kind !== "follows" || fromPosition > failedOtherwise),
    suspect,
    tests: hideable(
      pass,
      symptoms.filter(({ shape }) => lastToFail.has(shape)),
    ),
  };
  const evident = evidentRemedy(aftermath);
  if (evident || closing.upTo === null) return evident;
  return likelyRemedy(aftermath, await rank(pass, { evidence, candidates: aftermath.commits }, { withDiffs: false }));
}

/** A disabled test is fixed once it runs again and passes. */
async function followDisabled(
  pass: Pass,
  { seen: [example] }: Inquiry,
  disabler: PlacedCommit,
): Promise<Pick<Course, "watch"> & { fix?: PlacedCommit }> {
  const [{ db }, { branchId }, until] = [pass.context, pass.branch, disabler.position + WATCHED];
  const test = example?.key.test;
  if (!example || !test) return { watch: null };
  const names = uniq([posix.basename(testPath(test)), ...filesOfTest(disabler, test).map(({ path }) => path)]);
  const enabler = reenabling(await readCommitsMentioning(db, branchId, disabler.position, until, names), test);
  if (!enabler) return { watch: { until, enabledAt: null } };
  const later = await readOutcomesNear(db, branchId, [example.breakage.builderId], { from: enabler.position });
  const passed = (await passesAmong(pass, later, example)).length > 0;
  return passed ? { watch: null, fix: enabler } : { watch: { until, enabledAt: enabler.position } };
}

/** Each time that its test was disabled and then failed again. */
async function spellMilestones(pass: Pass, symptoms: Symptom[]): Promise<Milestone[]> {
  const longest = maxBy(symptoms, ({ shape }) => shape.spells.length);
  const [spells, tests] = [longest?.shape.spells ?? [], longest ? hideable(pass, [longest]) : []];
  const milestones: Milestone[] = [];
  for (const [index, spell] of spells.slice(1).entries()) {
    const [gone, back] = [closingOf(spells[index] ?? []), rangeOf(spell)];
    if (!gone || !back) continue;
    const disabler = disabling(await pass.commits(gone.after, gone.upTo ?? gone.after), tests);
    const returned = await pass.commits(back.after ?? back.upTo - 1, back.upTo);
    const enabler = returned.findLast((commit) => enablesAny(commit, tests)) ?? returned.at(-1);
    if (disabler) milestones.push(milestone("test-disabled", "The test was disabled", disabler));
    if (enabler) milestones.push(milestone("failing-again", "The test runs again, and fails as before", enabler));
  }
  return milestones;
}

/** Reverts of its suspects, or of changes to its test, after which it went on failing. */
async function futileReverts(
  pass: Pass,
  symptoms: Symptom[],
  { range, closing, outlived }: Inquiry,
): Promise<PlacedCommit[]> {
  const tests = testsOf(symptoms, pass.keys).slice(0, TESTS_COMPARED);
  const links =
    range && closing && tests.length > 0 && closing.after > range.upTo
      ? await pass.linksFrom(range.upTo, closing.after)
      : [];
  const others = range ? outlivedReverts({ range, links, failedAt: failingPositions(symptoms) }) : [];
  const takesBackTest = (commit: PlacedCommit): boolean =>
    tests.some((test) => filesOfTest(commit, test).length > 0) &&
    !enablesAny(commit, tests) &&
    !links.some(({ kind, from }) => kind === "relands" && from === commit.sha);
  const reverts: PlacedCommit[] = [];
  for (const position of uniq([...outlived, ...others].map(({ fromPosition }) => fromPosition))) {
    const commit = await pass.commitAt(position);
    if (commit && (outlived.some(({ from }) => from === commit.sha) || takesBackTest(commit))) reverts.push(commit);
  }
  return reverts;
}

type Suspected = { sha: string; probability: number } | undefined;

/** `symptoms` could be a commit's fault. */
export async function traceCourse(
  pass: Pass,
  symptoms: Symptom[],
  inquiry: Inquiry,
  suspect: Suspected,
): Promise<Course> {
  const { closing } = inquiry;
  const reverts = await futileReverts(pass, symptoms, inquiry);
  const milestones = [
    ...reverts.map((revert) => milestone("outlived-revert", "Still failing after the revert", revert)),
    ...(await spellMilestones(pass, symptoms)),
  ];
  const remedy = closing && (await findRemedy(pass, symptoms, closing, inquiry, suspect));
  const course = { remedy, milestones: sortBy(milestones, ["at"]), outlivedRevert: reverts.length > 0, watch: null };
  const closers =
    remedy?.kind === "test-disabled" && closing ? await pass.commits(closing.after, closing.upTo ?? closing.after) : [];
  const disabler = closers.find(({ sha }) => sha === remedy?.sha);
  if (!disabler) return course;
  const { watch, fix } = await followDisabled(pass, inquiry, disabler);
  if (!fix) return { ...course, watch };
  course.milestones.push(milestone("test-disabled", "The test was disabled", disabler));
  return { ...course, remedy: { kind: "fixed", sha: fix.sha, basis: "link" } };
}
