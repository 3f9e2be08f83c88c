import { streamPatches } from "./patch-stream";
import { resolveCommits } from "./revisions";
import { git, type GitOptions } from "./run";

export interface Hunk {
  /** Where it begins in the file as the commit leaves it. */
  firstLine: number;
  /** The line that git takes for the enclosing function. */
  context: string;
  added: string[];
  removed: string[];
}

export interface FileDiff {
  path: string;
  hunks: Hunk[];
}

const MAX_DIFF_LINES = 5000;
const MAX_LINE_LENGTH = 500;

/** The changed lines of each commit, by hash, without context. Only a commit's first 5,000 lines are kept. */
export async function readDiffs(
  folder: string,
  shas: string[],
  options?: GitOptions,
): Promise<Map<string, FileDiff[]>> {
  const diffs = new Map<string, FileDiff[]>();
  let files: FileDiff[] = [];
  let room = 0;
  const present = [...(await resolveCommits(folder, shas)).values()];
  if (present.length === 0) return diffs;
  await streamPatches(
    folder,
    present,
    {
      commit(sha) {
        diffs.set(sha, (files = []));
        room = MAX_DIFF_LINES;
      },
      file: (path) => room > 0 && files.push({ path, hunks: [] }),
      hunk: (firstLine, context) =>
        room > 0 && files.at(-1)?.hunks.push({ firstLine, context, added: [], removed: [] }),
      line(text, sign) {
        const hunk = room-- > 0 ? files.at(-1)?.hunks.at(-1) : undefined;
        hunk?.[sign > 0 ? "added" : "removed"].push(text.slice(0, MAX_LINE_LENGTH));
      },
    },
    options,
  );
  return diffs;
}

const CO_CHANGE = { searched: 10_000, commits: 50, largest: 100 };

/** The files of each of the latest commits up to the hash `upTo` that changed one of `paths`. Sweeping ones are left out. */
export async function readCoChanges(folder: string, upTo: string, paths: string[]): Promise<string[][]> {
  if (paths.length === 0) return [];
  const [floor] = (await resolveCommits(folder, [`${upTo}~${CO_CHANGE.searched}`])).values();
  const range = floor ? `${floor}..${upTo}` : upTo;
  const input = await git(folder, [
    ...["rev-list", "--no-merges", `--max-count=${CO_CHANGE.commits}`, "--end-of-options", range],
    ...["--", ...paths],
  ]);
  const names = await git(folder, ["diff-tree", "--stdin", "-r", "--name-only", "--format=%x00"], { input });
  return names
    .split("\0")
    .map((commit) => commit.split("\n").filter(Boolean))
    .filter((files) => files.length > 0 && files.length <= CO_CHANGE.largest);
}
