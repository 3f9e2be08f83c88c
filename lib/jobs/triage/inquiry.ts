import { sortBy, uniq } from "es-toolkit";
import { readOutcomesNear, type SeenFailure } from "@/lib/db/incidents/evidence";
import { outlivedReverts, undoneInRange, weigh, witnessesOf, type Circumstances } from "@/lib/triage/incidents/blame";
import { judge, placeOf } from "@/lib/triage/incidents/breakages";
import { sightingsOf } from "@/lib/triage/incidents/classes";
import { otherChangesOf, projectsBuiltByAll } from "@/lib/triage/incidents/environment";
import {
  breakagesOf,
  examplesOf,
  failingPositions,
  mostTelling,
  shapesIn,
  testsOf,
  type Example,
} from "@/lib/triage/incidents/leads";
import {
  changedAfter,
  closingOf,
  endingMembers,
  isPlaced,
  lastOf,
  passedWhileFailing,
  rangeOf,
  startOf,
  type Closing,
  type Range,
} from "@/lib/triage/incidents/ranges";
import { closingAfter, onsetOf, sampleOf, weightAt, type Onset, type Sample } from "@/lib/triage/incidents/rates";
import { enablesAny } from "@/lib/triage/incidents/switches";
import type { Breakage, Outcome, PlacedLink, Symptom } from "@/lib/triage/incidents/types";
import { isDeterministic } from "@/lib/triage/incidents/units";
import type { Evidence, Ranking } from "@/lib/triage/suspects";
import type { Pass } from "./pass";
import { rank } from "./rank";

const SYMPTOMS_READ = 8;
const TESTS_READ = 3;
const BUILDERS_COMPARED = 8;

/** Where and when some symptoms began and ended, and whom that points at. */
export interface Inquiry {
  /** The most telling first. */
  seen: (SeenFailure & Example)[];
  evidence: Evidence;
  range: Range | null;
  closing: Closing | null;
  sample: Sample | null;
  onset: Onset | null;
  /** Null where the range is open. */
  blame: { ranking: Ranking; circumstances: Circumstances } | null;
  /** Reverts of its top suspects that it outlived. */
  outlived: PlacedLink[];
}

export interface InquiryOptions {
  cleared?: string[];
  withDiffs?: boolean;
}

export function examplesToRead(pass: Pass, symptoms: Symptom[]): Example[] {
  const telling = mostTelling(symptoms, pass.keys).slice(0, SYMPTOMS_READ);
  return telling.flatMap((symptom) => examplesOf(symptom, pass.keys, TESTS_READ));
}

/** The positions of the builds in which a failure was seen not to happen. */
export async function passesAmong(pass: Pass, outcomes: Outcome[], { key, breakage }: Example): Promise<number[]> {
  await pass.loadKeys(outcomes.flatMap(({ steps }) => steps.flatMap(({ keyIds }) => keyIds)));
  return outcomes.filter((outcome) => judge(outcome, pass.keys).verdict(key, breakage.step) === "pass").map(placeOf);
}

type Bounds = Pick<Inquiry, "range" | "closing" | "sample" | "onset">;

/** One pass neither bounds the range of an intermittent failure nor ends it. */
async function boundIntermittent(pass: Pass, breakages: Breakage[], example: Example | undefined): Promise<Bounds> {
  const [sample, lastSeen] = [sampleOf(breakages), closingOf(breakages)];
  const unbounded = { range: null, closing: lastSeen && { ...lastSeen, upTo: null }, sample, onset: null };
  if (!sample || !example || !lastSeen) return unbounded;
  const near = async (side: Parameters<typeof readOutcomesNear>[3]): Promise<number[]> =>
    passesAmong(pass, await readOutcomesNear(pass.context.db, pass.branch.branchId, sample.builderIds, side), example);
  const passes = [
    ...(await near({ before: sample.first })),
    ...(await near({ from: sample.first, upTo: sample.last })),
  ];
  const onset = onsetOf(sample, passes);
  if (!onset) return unbounded;
  return {
    range: onset.range,
    closing: closingAfter(lastSeen.after, onset, await near({ from: lastSeen.after + 1 })),
    sample,
    onset,
  };
}

interface Case extends Bounds, InquiryOptions {
  symptoms: Symptom[];
  evidence: Evidence;
  /** The breakages that began it. */
  onsets: Breakage[];
}

async function circumstancesOf(
  pass: Pass,
  { symptoms, onsets, range, closing, onset }: Case,
): Promise<Circumstances | null> {
  if (!range || range.after === null) return null;
  const commits = await pass.commits(range.after, range.upTo);
  const tests = testsOf(symptoms, pass.keys);
  return {
    range,
    commits,
    links: await pass.linksTo(range.after, range.upTo),
    failedAt: failingPositions(symptoms),
    closing,
    changedAfter: onset ? null : changedAfter(onsets, range),
    enablers: commits.filter((commit) => enablesAny(commit, tests)).map(({ sha }) => sha),
    weightAt: onset ? (position) => weightAt(onset, position) : undefined,
  };
}

async function rankWithout(
  pass: Pass,
  known: Case,
  circumstances: Circumstances,
  outlived: PlacedLink[],
): Promise<Ranking> {
  const { symptoms, onsets, onset, evidence, cleared = [], withDiffs } = known;
  const compared = onset ? [] : sortBy(onsets.filter(isPlaced), [startOf, "builderId"]).slice(0, BUILDERS_COMPARED);
  await pass.loadSetups(compared.flatMap(({ lastPass, firstFailure }) => [lastPass?.id ?? [], firstFailure.id].flat()));
  const excluded = new Set([...cleared, ...undoneInRange(circumstances), ...outlived.map(({ to }) => to)]);
  const query = {
    evidence,
    candidates: circumstances.commits.filter(({ sha }) => !excluded.has(sha)),
    projects: projectsBuiltByAll(compared, pass.setups),
    otherChanges: otherChangesOf(compared, pass.setups),
    workers: witnessesOf(onsets, evidence.failures?.some(({ kind }) => isDeterministic(kind)) ?? false),
    failedBuilds: Math.min(sightingsOf(breakagesOf(symptoms)), 2),
  };
  const shapes = shapesIn(symptoms);
  const passedEarly =
    circumstances.links.length === 0 && shapes.some(({ spells }) => passedWhileFailing(spells[0] ?? []));
  const unsteady = !onset && (passedEarly || shapes.every(({ relapse }) => relapse));
  return weigh(await rank(pass, query, { withDiffs }), circumstances, unsteady);
}

/** A suspect whose revert changed nothing is cleared, and the range is then that of the builders that stayed red. */
async function blame(
  pass: Pass,
  known: Case,
  outlived: PlacedLink[] = [],
): Promise<Pick<Inquiry, "range" | "blame" | "outlived">> {
  const circumstances = await circumstancesOf(pass, known);
  if (!circumstances) return { range: known.range, blame: null, outlived };
  const reverts = outlivedReverts(circumstances);
  const ranking = await rankWithout(pass, known, circumstances, outlived);
  const revert = reverts.find(({ to }) => to === ranking.suspects[0]?.sha);
  if (!revert) {
    const settled =
      reverts.length > 0 ? await rankWithout(pass, known, circumstances, [...outlived, ...reverts]) : ranking;
    return { range: known.range, blame: { ranking: settled, circumstances }, outlived };
  }
  const survivors = known.onsets.filter((breakage) => lastOf(breakage) >= revert.fromPosition);
  const narrowed =
    known.onset || survivors.length === 0 ? known : { ...known, onsets: survivors, range: rangeOf(survivors) };
  return blame(pass, narrowed, [...outlived, revert]);
}

/** `symptoms` are all of one kind. */
export async function inquire(pass: Pass, symptoms: Symptom[], options: InquiryOptions = {}): Promise<Inquiry> {
  const shapes = shapesIn(symptoms);
  const kind = shapes[0]?.kind;
  const seen = await pass.seen(examplesToRead(pass, symptoms));
  // Grouping has already decided that this hang or kill is no machine's fault.
  const evidence = {
    failures: seen.map(({ failure }) =>
      failure.kind === "infra" ? { ...failure, kind: "timeout" as const } : failure,
    ),
  };
  const onsets = uniq(shapes.flatMap(({ spells }) => spells[0] ?? []));
  const ending = uniq(shapes.flatMap(endingMembers));
  const bounds =
    kind === "intermittent"
      ? await boundIntermittent(pass, ending, seen[0])
      : { range: kind === "steady" ? rangeOf(onsets) : null, closing: closingOf(ending), sample: null, onset: null };
  return { seen, evidence, ...bounds, ...(await blame(pass, { ...bounds, ...options, symptoms, evidence, onsets })) };
}
