import type { CommitSummary } from "@/lib/api/commits";
import type { RevertPlan } from "@/lib/api/filings";
import type { Incident } from "@/lib/api/incidents";
import type { Context } from "@/lib/context";
import { branchEnd } from "@/lib/db/branch-history";
import { readChainGraph } from "@/lib/db/chains";
import { readSummaries } from "@/lib/db/commit-summaries";
import { readCommitsBySha, requireRevision, type StoredCommit } from "@/lib/db/commits";
import type { Db } from "@/lib/db/connection";
import type { Branch, Repository } from "@/lib/db/generated/client";
import { readIncident } from "@/lib/db/incidents/read";
import { readRevertStory } from "@/lib/db/revert-facts";
import { found, UserError } from "@/lib/errors";
import { folderHolding } from "@/lib/git/ensure-folder";
import { describeFate } from "@/lib/triage/chains/describe";
import { shortSha } from "@/lib/triage/commit";
import { ACTION_LABELS } from "@/lib/triage/verdict";
import { commitMessage, noticeToAuthor, revertCommands, type RevertStory } from "./texts";
import { tryRevert, type TrialResult } from "./trial";

type BranchWithRepository = Branch & { repository: Repository };

export interface PlannedRevert {
  plan: RevertPlan;
  story: RevertStory;
  incidentId: number;
  commitId: number;
  branch: BranchWithRepository;
  tree: TrialResult["tree"];
}

async function chooseCommit(db: Db, incident: Incident, typed: string | undefined): Promise<StoredCommit> {
  const { action, sha } = incident.recommendation;
  // For "wait", the recommendation's commit is the fix.
  const revision =
    typed ?? (action === "revert-now" || action === "ask-author" ? sha : null) ?? incident.topSuspect?.commit.sha;
  if (!revision) throw new UserError("conflict", `Incident ${incident.id} blames no commit. Name the one to revert.`);
  const matches = await requireRevision(db, revision, incident.branchId);
  return matches[0];
}

/** The change as the tip has it (a reland, if it came back) and the follow-ups still in, newest first. */
async function announcedSet(
  db: Db,
  chosen: StoredCommit,
): Promise<{ culprit: StoredCommit; followUps: string[]; isOut: boolean }> {
  const graph = await readChainGraph(db, chosen.branchId, [chosen]);
  const { state, relandedBy } = graph.standing(chosen.sha);
  const [culprit = chosen] = relandedBy ? await readCommitsBySha(db, chosen.branchId, [relandedBy]) : [];
  const later = await readCommitsBySha(db, chosen.branchId, graph.followUps(graph.landings(chosen.sha)));
  const followUps = later
    .filter(({ position }) => position > culprit.position)
    .map(({ sha }) => graph.standing(sha).relandedBy ?? sha)
    .filter((sha) => graph.standing(sha).state !== "reverted");
  return { culprit, followUps: followUps.reverse(), isOut: state === "reverted" };
}

async function runTrial(
  { db, dataDir }: Context,
  branch: BranchWithRepository,
  { culprit, followUps, isOut }: Awaited<ReturnType<typeof announcedSet>>,
  withTree: boolean,
): Promise<TrialResult> {
  const untried = (trial: TrialResult["trial"]): TrialResult => ({
    shas: [...followUps, culprit.sha],
    trial,
    blockers: [],
    tree: null,
  });
  const tip = found(await branchEnd(db, branch.id, "desc"), "The branch's tip").sha;
  if (isOut) return untried({ outcome: "already-reverted", tip });
  const { location, nextFetchAt } = branch.repository;
  try {
    const hasGit = nextFetchAt !== null && branch.ordering === "git";
    const folder = hasGit && (await folderHolding(dataDir, location, branch.name, [tip, culprit.sha]));
    if (!folder) return untried({ outcome: "not-tried", reason: "git does not have the history yet." });
    return await tryRevert(
      dataDir,
      { folder, tip, culprit: culprit.sha, authorEmail: culprit.authorEmail, followUps },
      withTree,
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return untried({ outcome: "not-tried", reason: error.message });
  }
}

function cautionsFor(incident: Incident, chosen: CommitSummary, { blockers }: TrialResult): string[] {
  const { action, sha, reasons } = incident.recommendation;
  const cautions: string[] = [];
  if (action !== "revert-now") {
    cautions.push([`The recommendation is "${ACTION_LABELS[action]}".`, ...reasons.map(({ text }) => text)].join(" "));
  } else if (sha && sha !== chosen.sha) {
    cautions.push(`The recommendation is to revert ${shortSha(sha)}, not ${shortSha(chosen.sha)}.`);
  }
  if (chosen.revertedBy) cautions.push(`${shortSha(chosen.sha)} was ${describeFate(chosen)}.`);
  if (blockers.length > 0) {
    const named = blockers.slice(-5).map(shortSha).join(", ");
    cautions.push(
      `Later commits change the files in conflict, and are not in the set: ${named}${blockers.length > 5 ? " and more" : ""}.`,
    );
  }
  return cautions;
}

/** The revert of an incident's culprit, or of `commit`. With `withTree`, also what a pull request has to upload. */
export async function planRevert(
  context: Context,
  { id, commit }: { id: number; commit?: string },
  withTree = false,
): Promise<PlannedRevert> {
  const { db } = context;
  const incident = await readIncident(db, id);
  const branch = await db.branch.findUniqueOrThrow({ where: { id: incident.branchId }, include: { repository: true } });
  const chosen = await chooseCommit(db, incident, commit);
  const set = await announcedSet(db, chosen);
  const result = await runTrial(context, branch, set, withTree);

  const summaries = await readSummaries(db, branch.id, [chosen.sha, ...result.shas]);
  const summaryOf = (sha: string): CommitSummary => found(summaries.get(sha), `Commit ${sha}`);
  const why = (sha: string) =>
    sha === set.culprit.sha ? "culprit" : set.followUps.includes(sha) ? "follow-up" : "same-lines";
  const story = { ...(await readRevertStory(db, incident, chosen.sha)), commits: result.shas.map(summaryOf) };
  const message = commitMessage(story);
  const plan: RevertPlan = {
    culprit: summaryOf(set.culprit.sha),
    commits: result.shas.map((sha) => ({ commit: summaryOf(sha), why: why(sha) })),
    trial: result.trial,
    commands: revertCommands(result.shas, message),
    message,
    notice: noticeToAuthor(story),
    cautions: cautionsFor(incident, summaryOf(chosen.sha), result),
  };
  return { plan, story, incidentId: incident.id, commitId: set.culprit.id, branch, tree: result.tree };
}
