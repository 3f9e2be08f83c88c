import { lstat, readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { askGit, git, GitError, gitLines } from "./run";

const MAX_CONFLICTS = 20;
const EXCERPT_LINES = 40;
const MAX_PATCH = 2 ** 20;
export const UPLOAD_LIMITS = { files: 300, bytes: 20 * 2 ** 20 };

const IDENTITY = { GIT_COMMITTER_NAME: "botsheriff", GIT_COMMITTER_EMAIL: "botsheriff@localhost" };

const zeroSeparated = async (dir: string, args: string[]): Promise<string[]> =>
  (await git(dir, args)).split("\0").filter(Boolean);

/** Reverts commits, in the order given, in a scratch checkout's index. Gives the first that conflicts, and where. */
export async function applyReverts(dir: string, shas: string[]): Promise<{ sha: string; paths: string[] } | null> {
  await git(dir, ["reset", "--quiet", "--hard"]);
  for (const sha of shas) {
    try {
      await git(dir, ["revert", "--no-commit", "--no-rerere-autoupdate", "--mainline=1", sha], { env: IDENTITY });
    } catch (error) {
      const paths = await zeroSeparated(dir, [
        "diff-index",
        "--cached",
        "-z",
        "--name-only",
        "--diff-filter=U",
        "HEAD",
      ]);
      if (!(error instanceof GitError) || paths.length === 0) throw error;
      return { sha, paths };
    }
  }
  return null;
}

async function conflictIn(dir: string, file: string): Promise<string> {
  const where = path.join(dir, file);
  // A sparse checkout may not have written the file. It fails where one side has none.
  await askGit(dir, ["checkout", "--merge", "--ignore-skip-worktree-bits", "--", file]);
  const isFile = (await lstat(where).catch(() => null))?.isFile();
  const lines = isFile ? (await readFile(where, "utf8")).split("\n") : [];
  const first = lines.findIndex((line) => line.startsWith("<<<<<<< "));
  if (first < 0) return "The file is binary, or one side deletes it.";
  const last = lines.findLastIndex((line) => line.startsWith(">>>>>>> "));
  const shown = lines.slice(first, Math.min(last + 1, first + EXCERPT_LINES));
  return shown.map((line) => line.slice(0, 300)).join("\n");
}

export async function readConflicts(dir: string, paths: string[]): Promise<{ path: string; excerpt: string }[]> {
  const conflicts = [];
  for (const file of paths.slice(0, MAX_CONFLICTS))
    conflicts.push({ path: file, excerpt: await conflictIn(dir, file) });
  return conflicts;
}

/** What the index changes; null if that is too long to show, or would not survive as UTF-8 text. */
export async function stagedPatch(dir: string): Promise<string | null> {
  const patch = await git(dir, ["diff-index", "--cached", "--patch", "--binary", "--no-ext-diff", "HEAD"]);
  return patch.length > MAX_PATCH || patch.includes("\uFFFD") ? null : patch;
}

export const treeChangeSchema = z.object({
  path: z.string(),
  mode: z.enum(["100644", "100755", "120000", "160000"]),
  /** The object's hash; null deletes the file. */
  sha: z.string().nullable(),
  /** Absent for a deletion or a submodule. */
  base64: z.string().optional(),
});
export type TreeChange = z.infer<typeof treeChangeSchema>;

/** The index's changes, for making the same commit elsewhere; null past `UPLOAD_LIMITS`. */
export async function stagedChanges(dir: string): Promise<{ baseTree: string; changes: TreeChange[] } | null> {
  const fields = await zeroSeparated(dir, ["diff-index", "--cached", "-z", "--no-abbrev", "HEAD"]);
  if (fields.length > UPLOAD_LIMITS.files * 2) return null;
  const changes: TreeChange[] = [];
  let bytes = 0;
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, mode, , sha = "", status] = fields[at]?.slice(1).split(" ") ?? [];
    const hasBlob = status !== "D" && mode !== "160000";
    const base64 = hasBlob ? await git(dir, ["cat-file", "blob", sha], { encoding: "base64" }) : undefined;
    bytes += Buffer.byteLength(base64 ?? "", "base64");
    if (bytes > UPLOAD_LIMITS.bytes) return null;
    const entry = status === "D" ? { mode: oldMode, sha: null } : { mode, sha, base64 };
    changes.push(treeChangeSchema.parse({ path: fields[at + 1], ...entry }));
  }
  const [baseTree = ""] = await gitLines(dir, ["rev-parse", "HEAD^{tree}"]);
  return { baseTree, changes };
}

/** The commits after `sha` that change one of `paths`, newest first. */
export async function laterChanges(
  dir: string,
  sha: string,
  paths: string[],
): Promise<{ sha: string; author: string }[]> {
  const args = ["rev-list", "--first-parent", "--format=%H %ae", `${sha}..HEAD`, "--", ...paths.slice(0, 200)];
  const lines = (await gitLines(dir, args)).filter((line) => !line.startsWith("commit "));
  return lines.map((line) => ({ sha: line.slice(0, line.indexOf(" ")), author: line.slice(line.indexOf(" ") + 1) }));
}
