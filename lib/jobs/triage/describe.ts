import { uniq } from "es-toolkit";
import { readCommitsBySha } from "@/lib/db/commits";
import { ANY_BUILD, ANY_COMMIT } from "@/lib/db/incidents/tasks";
import type { Description } from "@/lib/db/incidents/write";
import { changingFollowUp } from "@/lib/triage/incidents/blame";
import { CONTRAST_SPAN } from "@/lib/triage/incidents/contrast";
import type { Details, Milestone } from "@/lib/triage/incidents/details";
import { mostTelling } from "@/lib/triage/incidents/leads";
import { isPlaced, least, most, startOf } from "@/lib/triage/incidents/ranges";
import { quietAt } from "@/lib/triage/incidents/states";
import { ENDINGS, sortKeyOf, statusOf, tabOf } from "@/lib/triage/incidents/status";
import { isPointedAt, topSuspect } from "@/lib/triage/incidents/suspects";
import { botsOf, signaturesOf, tally } from "@/lib/triage/incidents/tallies";
import { isDeterministic } from "@/lib/triage/incidents/units";
import { isRegression } from "@/lib/triage/verdict";
import { advise, suspectCommit } from "./advice";
import { assess, type Assessment, type Subject } from "./assess";
import type { Pass } from "./pass";

const openedAt = ({ breakages }: Assessment): number => least(breakages.map(({ firstFailure }) => firstFailure.time));
const lastSeenAt = ({ breakages }: Assessment): number => most(breakages.map(({ latestTime }) => latestTime));
const endedAt = (assessment: Assessment): number =>
  most([lastSeenAt(assessment), ...assessment.breakages.flatMap(({ nextPass }) => nextPass?.time ?? [])]);

async function milestonesOf(pass: Pass, assessment: Assessment): Promise<Milestone[]> {
  const { course, standing, inquiry } = assessment;
  const first = await pass.commitAt(inquiry.range?.upTo);
  const milestones: Milestone[] = [
    { kind: "first-failure", text: "First failure", sha: first?.sha ?? null, at: openedAt(assessment) },
    ...course.milestones,
  ];
  const sha = course.remedy?.sha ?? null;
  if (!standing.remedy || (!sha && standing.state !== "ended")) return milestones;
  const [commit] = sha ? await readCommitsBySha(pass.context.db, pass.branch.branchId, [sha]) : [];
  return [
    ...milestones,
    { kind: standing.remedy, text: ENDINGS[standing.remedy], sha, at: commit?.time.getTime() ?? endedAt(assessment) },
  ];
}

/** Which later builds and commits can change it without changing one of its breakages. */
function wakingOf({
  standing,
  inquiry,
  course,
  breakages,
  core,
}: Assessment): Pick<Description["row"], "wakeFrom" | "wakeBefore" | "horizon"> {
  const { closing, sample, onset } = inquiry;
  const ended = standing.state === "ended";
  const wakeBefore = (onset && closing?.upTo) ?? sample?.last ?? null;
  if (standing.intermittent && !onset && !isRegression(standing.class)) {
    const quiet = quietAt(breakages);
    return { wakeFrom: ended || !quiet.placed ? null : quiet.place, wakeBefore, horizon: null };
  }
  if (core[0]?.shape.kind === "machine") return { wakeFrom: ended ? null : ANY_BUILD, wakeBefore, horizon: null };
  if (!ended) return { wakeFrom: ANY_BUILD, wakeBefore, horizon: ANY_COMMIT };
  const horizon = course.watch?.until ?? closing?.upTo ?? null;
  return { wakeFrom: course.watch?.enabledAt ?? null, wakeBefore, horizon };
}

/** Seen once, a failure may be a flake, unless it is of a kind that never is or plainly points at a commit. */
function isBelieved({ standing, example, suspects }: Assessment): boolean {
  // A build without a position may be about to get one, and a suspect with it.
  const neverFlaky = isDeterministic(example.key.kind) && isPlaced(example.breakage);
  return isRegression(standing.class) && (standing.sightings > 1 || neverFlaky || isPointedAt(suspects));
}

async function placesOf(pass: Pass, { inquiry: { range, closing }, standing, breakages }: Assessment) {
  const shown = isRegression(standing.class) ? range : null;
  const [lastPass, firstFailure] = [await pass.commitAt(shown?.after), await pass.commitAt(shown?.upTo)];
  const span = closing && {
    first: least(breakages.filter(isPlaced).map(startOf)),
    last: closing.after,
    passed: closing.upTo,
  };
  const activeTo = shown && closing && Math.min(shown.upTo + CONTRAST_SPAN, standing.remedy ? closing.after : Infinity);
  return {
    row: { rangeFrom: shown?.after ?? null, rangeTo: shown?.upTo ?? null, activeTo },
    details: {
      span,
      range: {
        lastPass: lastPass?.sha ?? null,
        firstFailure: firstFailure?.sha ?? null,
        mayLackCommits: pass.branch.mayLackCommits,
      },
    },
  };
}

/** All that is stored of an incident. */
export async function describe(pass: Pass, subject: Subject): Promise<Description | null> {
  const assessment = await assess(pass, subject);
  if (!assessment) return null;
  const { example, standing, suspects, inquiry, course, open } = assessment;
  const { failure, breakage } = example;
  const tallies = tally(subject.symptoms, pass.keys);
  const bots = botsOf(tallies, standing.state === "ended" ? [] : open, pass.builders, course.remedy?.kind ?? null);
  const commit = await suspectCommit(pass, assessment);
  const places = await placesOf(pass, assessment);
  const details: Details = {
    failure,
    evidence: {
      ...{ builderId: breakage.builderId, step: example.step, failureId: example.id, logId: example.logId },
      build: {
        id: example.buildId,
        number: (example.buildId === breakage.firstFailure.id ? breakage.firstFailure : breakage.lastFailure).number,
      },
    },
    classReasons: assessment.classified.reasons,
    ...signaturesOf(uniq([...mostTelling(assessment.core, pass.keys), ...subject.symptoms]), pass.keys, tallies),
    bots,
    ...places.details,
    ...suspects,
    recommendation: await advise(pass, assessment, commit),
    milestones: await milestonesOf(pass, assessment),
    priorBuildId: assessment.breakages.find(({ priorFailure }) => priorFailure)?.priorFailure?.id ?? null,
    laterBuildId: assessment.breakages.find(({ laterFailure }) => laterFailure)?.laterFailure?.id ?? null,
  };
  const followUp = commit && inquiry.blame ? changingFollowUp(inquiry.blame.circumstances) : null;
  const testCount = new Set([...tallies.keys.keys()].flatMap((id) => pass.keys.get(id)?.test ?? [])).size;
  const ended = standing.state === "ended";
  const { owner, bugUrl, snoozedUntil } = subject.rulings;
  const row = {
    ...{ tab: tabOf(standing), class: standing.class, state: standing.state, status: statusOf(standing) },
    sortKey: sortKeyOf(standing, {
      stopsBuild: isDeterministic(failure.kind),
      testCount,
      lastTime: ended ? endedAt(assessment) : lastSeenAt(assessment),
    }),
    ...{
      kind: failure.kind,
      message: failure.message,
      test: failure.stableTest,
      blameFrame: failure.blameFrame,
      testCount,
    },
    builderIds: bots.map(({ builderId }) => builderId),
    failingBuilderCount: ended ? 0 : standing.unresolvedBuilders,
    ...places.row,
    suspectSha: commit?.sha ?? null,
    suspectProbability: topSuspect(suspects)?.probability ?? null,
    suspectAuthor: commit ? `${commit.authorName} <${commit.authorEmail}>` : null,
    chainSha: followUp?.root ?? commit?.sha ?? null,
    followUp: followUp !== null,
    nextStep: details.recommendation.action,
    endingKind: ended ? standing.remedy : null,
    endingSha: ended ? (course.remedy?.sha ?? null) : null,
    openedAt: new Date(openedAt(assessment)),
    lastSeenAt: new Date(lastSeenAt(assessment)),
    endedAt: ended ? new Date(endedAt(assessment)) : null,
    evidenceBuildId: example.buildId,
    ...wakingOf(assessment),
    ...{ owner, bugUrl, snoozedUntil },
  };
  return {
    row,
    details,
    keys: [...tallies.keys.values()],
    breakageIds: tallies.breakages.map(({ id }) => id),
    believed: isBelieved(assessment),
  };
}
