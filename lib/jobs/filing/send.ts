import { connectToGitHub, setbackOf } from "@/lib/act/github/client";
import type { Draft } from "@/lib/act/github/draft";
import { findRevertAhead, findRival, isOurs, readRelatedPosts, remoteStateOf, type Post } from "@/lib/act/github/look";
import { sendDraft } from "@/lib/act/github/send";
import { branchEnd } from "@/lib/db/branch-history";
import { readChainGraph } from "@/lib/db/chains";
import { readCommitsBySha } from "@/lib/db/commits";
import { incidentOfFiling } from "@/lib/db/filings";
import type { Branch, Filing, Prisma, Repository } from "@/lib/db/generated/client";
import { shortSha } from "@/lib/triage/commit";
import type { JobContext } from "../job";

const MINUTE_MS = 60_000;
/** Long enough for GitHub to have finished with a request whose answer never came. */
const FIRST_RETRY_MS = 30_000;
const WAIT_FOR_FETCH_MS = 2 * MINUTE_MS;
/** After this, what a person confirmed may no longer be what they would want sent. */
const CONFIRMATION_LASTS_MS = 180 * MINUTE_MS;
const CLOCK_SKEW_MS = 60 * MINUTE_MS;

export interface FilingContext extends JobContext {
  timeoutMs: number;
}

type Outcome = { post: Post } | { refusal: string; url?: string };

function isHistoryFresh({ linkFrom, repository }: Branch & { repository: Repository }, confirmedAt: Date): boolean {
  if (Date.now() - confirmedAt.getTime() > WAIT_FOR_FETCH_MS) return true;
  const { nextFetchAt, fetchedAt, failedFetches } = repository;
  return linkFrom === null && (!nextFetchAt || failedFetches > 0 || (fetchedAt !== null && fetchedAt >= confirmedAt));
}

/** Looks for an earlier try's post, then for a reason not to send, and only then sends. */
async function deliver(context: FilingContext, filing: Filing, draft: Draft, branch: Branch): Promise<Outcome> {
  const { db, signal, timeoutMs } = context;
  const github = connectToGitHub(signal, timeoutMs);
  const [culprit] = await readCommitsBySha(db, branch.id, [draft.sha]);
  const confirmedAt = new Date(filing.confirmedAt.getTime() - CLOCK_SKEW_MS);
  const landedAt = culprit && culprit.time < confirmedAt ? culprit.time : confirmedAt;
  const posts = await readRelatedPosts(github, draft, { landedAt, confirmedAt });
  const post = posts.find((candidate) => isOurs(draft, candidate));
  if (post) return { post };

  const tip = await branchEnd(db, branch.id, "desc");
  if (!culprit || !tip) return { refusal: "The commit is no longer on the branch." };
  const rival = findRival(draft, culprit, posts);
  if (rival) return { refusal: "Another pull request reverts it already.", url: rival.html_url };
  const { state, revertedBy } = (await readChainGraph(db, branch.id, [culprit])).standing(culprit.sha);
  const revert =
    state === "reverted"
      ? revertedBy
      : await findRevertAhead(github, draft, culprit, { tip: tip.sha, branch: branch.name });
  if (revert) return { refusal: `It is already reverted, by ${shortSha(revert)}.` };
  const incident = await incidentOfFiling(db, filing);
  if (!incident || (incident.endedAt && incident.endedAt > filing.confirmedAt))
    return { refusal: "The incident has ended since this was confirmed." };
  if (Date.now() - filing.confirmedAt.getTime() > CONFIRMATION_LASTS_MS) {
    return { refusal: "It could not be sent within three hours. Confirm it again if it is still wanted." };
  }
  return { post: await sendDraft(github, draft, branch.name) };
}

export async function sendFiling(context: FilingContext, filing: Filing, draft: Draft): Promise<void> {
  const { db, signal } = context;
  const update = (data: Prisma.FilingUpdateManyMutationInput) =>
    db.filing.updateMany({ where: { id: filing.id }, data });
  const branch = await db.branch.findUniqueOrThrow({ where: { id: draft.branchId }, include: { repository: true } });
  if (!isHistoryFresh(branch, filing.confirmedAt))
    return void (await update({ nextCheckAt: new Date(Date.now() + 500) }));

  const pause = Math.min(FIRST_RETRY_MS * 2 ** filing.attempts, 15 * MINUTE_MS);
  // Stored before anything is sent, so that a crash too is followed by a pause.
  await update({ attempts: filing.attempts + 1, nextCheckAt: new Date(Date.now() + pause) });
  const outcome = await deliver(context, filing, draft, branch).catch((error: unknown) => {
    signal.throwIfAborted();
    return setbackOf(error);
  });

  const settled = { draft: { ...draft, commit: null }, nextCheckAt: null };
  if ("post" in outcome) {
    const { post } = outcome;
    const where = { url: post.html_url, number: post.number, remoteState: remoteStateOf(post) };
    await update({
      ...settled,
      ...where,
      state: "filed",
      problem: null,
      nextCheckAt: new Date(Date.now() + MINUTE_MS),
    });
  } else if ("refusal" in outcome) {
    await update({ ...settled, state: "refused", problem: outcome.refusal, url: outcome.url });
  } else if (outcome.final || Date.now() - filing.confirmedAt.getTime() > CONFIRMATION_LASTS_MS) {
    await update({ ...settled, state: "refused", problem: outcome.problem });
  } else {
    await update({ problem: outcome.problem, nextCheckAt: new Date(Math.max(Date.now() + pause, outcome.notBefore)) });
  }
}
