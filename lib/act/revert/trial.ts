import { LRUCache } from "lru-cache";
import path from "node:path";
import pLimit from "p-limit";
import type { RevertTrial } from "@/lib/api/filings";
import { firstParents } from "@/lib/git/revisions";
import { withScratchCheckout } from "@/lib/git/scratch";
import { applyReverts, laterChanges, readConflicts, stagedChanges, stagedPatch } from "@/lib/git/try-revert";

export interface TrialRequest {
  folder: string;
  tip: string;
  culprit: string;
  authorEmail: string;
  /** The commits that say they follow it up. */
  followUps: string[];
}

export interface TrialResult {
  /** Newest first. */
  shas: string[];
  trial: RevertTrial;
  /** Later commits to the files in conflict. */
  blockers: string[];
  tree: Awaited<ReturnType<typeof stagedChanges>>;
}

const MAX_UNANNOUNCED = 10;

/**
 * Adds the author's own later commits without which the revert does not apply. Other people's are never added
 * unless they say that they follow the change up: sharing some lines with it is no reason to lose their work.
 */
async function withDependents(
  dir: string,
  request: TrialRequest,
  inOrder: (shas: string[]) => string[],
): Promise<string[]> {
  const announced = [request.culprit, ...request.followUps];
  let extra: string[] = [];
  const attempt = (shas: string[]) => applyReverts(dir, inOrder([...announced, ...shas]));
  for (let conflict = await attempt([]); conflict; conflict = await attempt(extra)) {
    const own = (await laterChanges(dir, conflict.sha, conflict.paths))
      .filter(({ sha, author }) => author === request.authorEmail && ![...announced, ...extra].includes(sha))
      .map(({ sha }) => sha);
    if (own.length === 0 || extra.length + own.length > MAX_UNANNOUNCED) return inOrder(announced);
    extra = inOrder([...extra, ...own]);
  }
  for (const sha of extra) {
    const without = extra.filter((other) => other !== sha);
    if (!(await attempt(without))) extra = without;
  }
  return inOrder([...announced, ...extra]);
}

async function tryIn(dir: string, request: TrialRequest, withTree: boolean): Promise<TrialResult> {
  const { tip, culprit } = request;
  const order = [culprit, ...(await firstParents(dir, tip, { after: culprit }))].reverse();
  const shas = await withDependents(dir, request, (set) => order.filter((sha) => set.includes(sha)));
  const conflict = await applyReverts(dir, shas);
  if (conflict) {
    const later = await laterChanges(dir, conflict.sha, conflict.paths);
    return {
      shas,
      trial: { outcome: "conflicts", tip, sha: conflict.sha, conflicts: await readConflicts(dir, conflict.paths) },
      blockers: later.map(({ sha }) => sha).filter((sha) => !shas.includes(sha)),
      tree: null,
    };
  }
  const patch = await stagedPatch(dir);
  const trial: RevertTrial = patch === "" ? { outcome: "already-reverted", tip } : { outcome: "clean", tip, patch };
  return { shas, trial, blockers: [], tree: withTree ? await stagedChanges(dir) : null };
}

const recent = new LRUCache<string, Promise<TrialResult>>({ max: 8 });
const inTurn = pLimit(2);

/** Tries the revert on the tip in a scratch checkout. A page asks again and again, so recent answers are kept. */
export function tryRevert(dataDir: string, request: TrialRequest, withTree: boolean): Promise<TrialResult> {
  const key = JSON.stringify([request, withTree]);
  const options = { sparse: true, parent: path.join(dataDir, "scratch") };
  const result =
    recent.get(key) ??
    inTurn(() => withScratchCheckout(request.folder, request.tip, ({ dir }) => tryIn(dir, request, withTree), options));
  recent.set(key, result);
  result.catch(() => recent.delete(key));
  return result;
}
