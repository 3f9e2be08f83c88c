import { existsSync } from "node:fs";
import { UserError } from "@/lib/errors";
import { askGit, git, GitError, gitLines } from "./run";

/** Each revision's full hash. Those that name no commit are left out. They go by standard input, so none is an option. */
export async function resolveCommits(folder: string, revisions: string[]): Promise<Map<string, string>> {
  const askable = revisions.filter((revision) => /^[^\s\p{Cc}]+$/u.test(revision));
  if (askable.length === 0) return new Map();
  const input = askable.map((revision) => `${revision}^{commit}\n`).join("");
  // A partial clone would otherwise fetch what it lacks.
  const options = { input, env: { GIT_NO_LAZY_FETCH: "1" } };
  const answers = await gitLines(folder, ["cat-file", "--batch-check=%(objectname)"], options);
  return new Map(
    askable.flatMap((revision, index) => {
      const answer = answers[index] ?? "";
      return /^[0-9a-f]+$/.test(answer) ? [[revision, answer]] : [];
    }),
  );
}

/** Refuses a folder that the user named, unless it is a git repository. */
export async function checkRepository(folder: string): Promise<void> {
  if (!existsSync(folder)) throw new UserError("invalid", `The folder ${folder} does not exist.`);
  await git(folder, ["rev-parse", "--git-dir"]).catch((error: unknown) => {
    throw error instanceof GitError ? new UserError("invalid", `Cannot read ${folder}: ${error.message}`) : error;
  });
}

export async function resolveCommit(folder: string, revision: string): Promise<string> {
  await checkRepository(folder);
  const sha = (await resolveCommits(folder, [revision])).get(revision);
  if (!sha) throw new UserError("not-found", `The repository has no commit "${revision}".`);
  return sha;
}

/** First-parent history, oldest first: up to the hash `tip`, without what `after` holds, at most the newest `limit`. */
export async function firstParents(
  folder: string,
  tip: string,
  { after, limit = -1 }: { after?: string; limit?: number } = {},
): Promise<string[]> {
  const range = after ? [tip, `^${after}`] : [tip];
  const args = ["rev-list", "--first-parent", `--max-count=${limit}`, "--end-of-options", ...range, "--"];
  return (await gitLines(folder, args)).reverse();
}

/** The hashes in `A..B`, oldest first, for any revisions that a user types. */
export async function listRange(folder: string, after: string, upTo: string): Promise<string[]> {
  return firstParents(folder, await resolveCommit(folder, upTo), { after: await resolveCommit(folder, after) });
}

export async function isAncestor(folder: string, older: string, newer: string): Promise<boolean> {
  return (await askGit(folder, ["merge-base", "--is-ancestor", "--end-of-options", older, newer])) !== null;
}
