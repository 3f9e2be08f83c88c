import type { CommitFacts } from "@/lib/triage/commit";
import type { DiffFacts, Evidence } from "@/lib/triage/suspects";
import { findClues } from "@/lib/triage/suspects/clues";
import { coChangeOf, commitDiffsOf } from "@/lib/triage/suspects/diff-facts";
import { readCoChanges, readDiffs } from "./diffs";
import { resolveCommits } from "./revisions";
import { gitLines, type GitOptions } from "./run";

/** Longer ranges are ranked without diffs, which for all of them would take minutes to read. */
const MAX_COMMITS = 1000;
const MAX_TESTS = 5;

/** A test's name is its path below some project's test folder. */
async function findTests(folder: string, sha: string, names: string[]): Promise<string[]> {
  const tails = names
    .map((name) => name.replace(/^tests?\//, ""))
    .filter((name) => /^\w[^:]*$/.test(name) && !name.includes(".."));
  if (tails.length === 0) return [];
  const list = (args: string[]): Promise<string[]> =>
    gitLines(folder, ["ls-tree", "--full-tree", "--name-only", ...args]);
  const roots = ["", ...(await list(["-d", sha])).map((project) => `${project}/`)];
  return list([sha, "--", ...roots.flatMap((root) => tails.map((tail) => `${root}test/${tail}`))]);
}

async function loadCoChange(folder: string, first: string, names: string[]): Promise<DiffFacts["coChange"]> {
  const [base] = (await resolveCommits(folder, [`${first}^`])).values();
  if (!base) return new Map();
  const tests = await findTests(folder, base, names.slice(0, MAX_TESTS));
  return coChangeOf(tests, await readCoChanges(folder, base, tests));
}

/** The `diffs` of `rankSuspects` for a range, oldest commit first. Commits that git lacks are left out. */
export async function loadDiffFacts(
  folder: string,
  evidence: Evidence,
  range: CommitFacts[],
  options?: GitOptions,
): Promise<DiffFacts | undefined> {
  if (!range[0] || range.length > MAX_COMMITS) return undefined;
  const clues = findClues(evidence);
  const [patches, coChange] = await Promise.all([
    readDiffs(
      folder,
      range.map(({ sha }) => sha),
      options,
    ),
    loadCoChange(
      folder,
      range[0].sha,
      clues.tests.map(({ path }) => path),
    ),
  ]);
  return { commits: commitDiffsOf(clues, range, patches), coChange };
}
