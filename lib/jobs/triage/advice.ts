import { sumBy } from "es-toolkit";
import { readCommitsBySha } from "@/lib/db/commits";
import { countPassingBuilders, readCommitsMentioning } from "@/lib/db/incidents/evidence";
import { flakeRates } from "@/lib/db/incidents/lookups";
import { CONTRAST_SPAN } from "@/lib/triage/incidents/contrast";
import { lastOf, most } from "@/lib/triage/incidents/ranges";
import { topSuspect } from "@/lib/triage/incidents/suspects";
import { showsNow } from "@/lib/triage/incidents/tallies";
import type { Breakage, PlacedCommit } from "@/lib/triage/incidents/types";
import { isDeterministic } from "@/lib/triage/incidents/units";
import { recommend, type Situation } from "@/lib/triage/recommend";
import type { Recommendation } from "@/lib/triage/verdict";
import type { Assessment } from "./assess";
import { MAX_COMMITS, type Pass } from "./pass";

const DAY_MS = 86_400_000;
/** A builder is flaky if a fifth of its builds, and at least five, show a flake. */
const FLAKY = { rate: 0.2, builds: 5 };
const FILES_COMPARED = 50;
/** So many builders do not fail within one range by luck. */
const BEYOND_CHANCE = 8;

export async function suspectCommit(pass: Pass, { suspects, inquiry }: Assessment): Promise<PlacedCommit | undefined> {
  const sha = topSuspect(suspects)?.sha;
  if (!sha) return undefined;
  const inRange = inquiry.blame?.circumstances.commits.find((commit) => commit.sha === sha);
  return inRange ?? (await readCommitsBySha(pass.context.db, pass.branch.branchId, [sha]))[0];
}

/** Later commits that change its code and are not its follow-ups, which would be reverted with it. */
async function dependantsOf(pass: Pass, { sha, position, files }: PlacedCommit): Promise<number> {
  const paths = files.slice(0, FILES_COMPARED).filter(({ path }) => !/(?:^|\/)docs?\//.test(path));
  const names = paths.map(({ path }) => JSON.stringify(path));
  const later = await readCommitsMentioning(
    pass.context.db,
    pass.branch.branchId,
    position,
    position + MAX_COMMITS,
    names,
  );
  const links = await pass.linksTo(position - 1, position);
  return later.filter((commit) => !links.some(({ from, to }) => from === commit.sha && to === sha)).length;
}

async function onlyUntrusted(pass: Pass, { builders }: Assessment): Promise<boolean> {
  const official = builders.filter(({ unofficial }) => !unofficial).map(({ id }) => id);
  for (const id of official) {
    const { rate = 0, builds = 0 } = (await flakeRates(pass.context.db, [id])).get(id) ?? {};
    if (rate < FLAKY.rate || rate * builds < FLAKY.builds) return false;
  }
  return true;
}

async function isScattered(pass: Pass, { example, breakages, builders, inquiry }: Assessment): Promise<boolean> {
  const repeats = breakages.some(({ failedAt }) => failedAt.length > 1);
  if (repeats || isDeterministic(example.key.kind) || builders.length >= BEYOND_CHANCE || !inquiry.range) return false;
  const { upTo } = inquiry.range;
  return (
    (await countPassingBuilders(pass.context.db, pass.branch.branchId, upTo, upTo + CONTRAST_SPAN)) > builders.length
  );
}

/** A failure that the suspect's own follow-up turned into another is still there. */
async function changedByFollowUp(pass: Pass, open: Breakage[], suspect: PlacedCommit | undefined): Promise<Breakage[]> {
  const hidden = open.filter(({ laterFailure }) => laterFailure);
  const links = suspect && hidden.length > 0 ? await pass.linksTo(suspect.position - 1, suspect.position) : [];
  return hidden.filter((breakage) =>
    links.some(
      ({ kind, fromPosition }) =>
        kind === "follows" && fromPosition > lastOf(breakage) && fromPosition <= (breakage.laterFailure?.position ?? 0),
    ),
  );
}

export async function advise(
  pass: Pass,
  assessment: Assessment,
  commit: PlacedCommit | undefined,
): Promise<Recommendation> {
  const { standing, inquiry, course, suspects, breakages, open } = assessment;
  const top = topSuspect(suspects);
  const changed = await changedByFollowUp(pass, open, commit);
  const newest = [...open, ...changed.map((one) => ({ ...one, lastFailure: one.laterFailure ?? one.lastFailure }))];
  const situation: Situation = {
    class: standing.class,
    state: standing.state,
    remedy: course.remedy,
    range: !inquiry.blame ? "open" : pass.branch.mayLackCommits ? "incomplete" : "known",
    suspect:
      (top &&
        commit && {
          sha: top.sha,
          probability: top.probability,
          rivals: sumBy(suspects.suspects.slice(1), ({ probability }) => probability),
          proof: top.mark === "verified" || top.mark === "confirmed" ? top.mark : null,
          ageDays: (most(breakages.map(({ latestTime }) => latestTime)) - commit.time.getTime()) / DAY_MS,
          dependants: 0,
          enablesTest: inquiry.blame?.circumstances.enablers.includes(top.sha) ?? false,
        }) ??
      null,
    sightings: standing.sightings + changed.length,
    scattered: false,
    inNewestBuild:
      standing.intermittent || newest.some((breakage) => showsNow(breakage, pass.builders.get(breakage.builderId))),
    onlyUntrusted: false,
    otherChanges: suspects.otherChanges.map(({ description }) => description),
  };
  // The rest is dear to find out, and can only speak against a revert.
  const first = recommend(situation);
  if (!situation.suspect || !commit || (first.action !== "revert-now" && first.action !== "ask-author")) return first;
  const suspect = { ...situation.suspect, dependants: await dependantsOf(pass, commit) };
  const scattered = changed.length === 0 && (await isScattered(pass, assessment));
  return recommend({ ...situation, suspect, scattered, onlyUntrusted: await onlyUntrusted(pass, assessment) });
}
