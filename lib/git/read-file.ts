import { git } from "./run";

export interface TreeFile {
  path: string;
  object: string;
}

async function listFiles(folder: string, sha: string, paths: string[]): Promise<TreeFile[]> {
  const listing = await git(folder, ["ls-tree", "-r", "-z", "--end-of-options", sha, ...paths]);
  return listing.split("\0").flatMap((entry) => {
    const [, object, path] = /^\d+ blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    return object && path ? [{ path, object }] : [];
  });
}

/** The file with this path at a commit, or else those whose paths end with it. */
export async function findFiles(folder: string, sha: string, wanted: string): Promise<TreeFile[]> {
  if (wanted.split("/").some((part) => ["", ".", ".."].includes(part))) return [];
  const exact = (await listFiles(folder, sha, [wanted])).filter(({ path }) => path === wanted);
  return exact.length > 0
    ? exact
    : (await listFiles(folder, sha, [])).filter(({ path }) => path.endsWith(`/${wanted}`));
}

/** Null for a file that is binary, or larger than `maxBytes`. */
export async function readText(folder: string, { object }: TreeFile, maxBytes: number): Promise<string | null> {
  if (Number(await git(folder, ["cat-file", "-s", object])) > maxBytes) return null;
  const text = await git(folder, ["cat-file", "blob", object]);
  return text.includes("\0") ? null : text;
}
