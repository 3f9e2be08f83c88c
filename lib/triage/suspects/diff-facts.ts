import { countBy, sumBy } from "es-toolkit";
import type { CommitFacts } from "../commit";
import type { Clues } from "./clues";
import { isSameFile, placeOf } from "./layout";
import type { CommitDiff, DiffFacts } from "./types";
import { identifiersIn } from "./words";

/** A change without context. `firstLine` is as git gives it: for a pure removal, the line before. */
interface Hunk {
  firstLine: number;
  added: string[];
  removed: string[];
}

type Patch = { path: string; hunks: Hunk[] }[];
type Span = [number, number];

const BLANK_OR_COMMENT = /^\s*(?:\/\/.*)?$/s;

/** Where a line ends up after a later commit's hunks. */
function moved(line: number, hunks: Hunk[]): number {
  let at = line;
  for (const { firstLine, added, removed } of hunks) {
    const start = added.length > 0 ? firstLine : firstLine + 1;
    if (at < start) break;
    at = at < start + removed.length ? firstLine : at + added.length - removed.length;
  }
  return at;
}

/** What the patches of a range, oldest commit first, have in common with the evidence. */
export function commitDiffsOf(
  clues: Clues,
  commits: CommitFacts[],
  patches: Map<string, Patch>,
): Map<string, CommitDiff> {
  const located = clues.files.filter(({ line }) => line !== null);
  const spansSoFar = new Map<string, Span[]>();

  function spansOf(path: string, hunks: Hunk[]): Span[] {
    const place = placeOf(path);
    if (!located.some((clue) => isSameFile(place, clue))) return [];
    const earlier = spansSoFar.get(path) ?? [];
    for (const span of earlier) [span[0], span[1]] = [moved(span[0], hunks), moved(span[1], hunks)];
    const spans = hunks.map(({ firstLine, added }): Span => [firstLine, firstLine + Math.max(0, added.length - 1)]);
    spansSoFar.set(path, [...earlier, ...spans]);
    return spans;
  }

  return new Map(
    commits.flatMap(({ sha, files: counted }) => {
      const patch = patches.get(sha);
      if (!patch) return [];
      const changed = patch.map(({ hunks }) => hunks.flatMap(({ added, removed }) => [...added, ...removed]));
      // A long patch is cut short, and a binary file has no lines.
      const isWhole =
        sumBy(changed, ({ length }) => length) === sumBy(counted, (file) => (file.added ?? NaN) + (file.removed ?? 0));
      const files = patch.map(({ path, hunks }, index) => ({
        path,
        lines: spansOf(path, hunks),
        onlyComments:
          isWhole && hunks.length > 0 && (changed[index] ?? []).every((line) => BLANK_OR_COMMENT.test(line)),
      }));
      const names = identifiersIn(changed.flat().join("\n"));
      return [[sha, { files, identifiers: [...names].filter((name) => clues.identifiers.has(name)) }]];
    }),
  );
}

/** From the files of earlier commits that changed one of the failing tests. */
export function coChangeOf(tests: string[], earlier: string[][]): DiffFacts["coChange"] {
  const coChange: DiffFacts["coChange"] = new Map();
  for (const test of tests) {
    const commits = earlier.filter((files) => files.includes(test));
    for (const [path, count] of Object.entries(countBy(commits.flat(), (path) => path))) {
      // Once may be chance.
      const share = (count - 1) / commits.length;
      if (share > (coChange.get(path)?.share ?? 0)) coChange.set(path, { test, share });
    }
  }
  return coChange;
}
