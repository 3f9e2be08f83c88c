import { isSameFile } from "../layout";
import type { PlacedFile } from "../profile";
import { failingTestsIn } from "./places";
import { acquits, quoted, speaksFor, strongest, when } from "./signal";
import { nameInDiff } from "./text";

/** A change this many lines from the failure counts half. */
const NEAR_LINES = 5;

/** The history that the other weights are fitted to has no diffs, so these are set, and modest. */
export const diffSignals = {
  nameInDiff,

  changesLine: speaksFor(
    ({ files }, { clues }) =>
      strongest(
        files.flatMap((file) =>
          (file.diff?.lines ?? []).flatMap(([first, last]) =>
            clues.files.flatMap((clue) => {
              if (clue.line === null || !isSameFile(file, clue)) return [];
              const distance = Math.max(0, first - clue.line, clue.line - last);
              const place = quoted(`${file.name}:${clue.line}`);
              const reason = `changes ${distance === 0 ? place : `lines next to ${place}`}, ${clue.where}`;
              return [{ strength: clue.weight / (1 + (distance / NEAR_LINES) ** 2), reason }];
            }),
          ),
        ),
      ),
    2,
  ),

  addsTest: speaksFor((profile, range) =>
    when(
      failingTestsIn(profile, range).some(({ status }) => status === "created"),
      null,
    ),
  ),

  changesWithTest: speaksFor(
    ({ code }, { coChange }) =>
      strongest(
        code.flatMap(({ path, name }) => {
          const together = coChange.get(path);
          if (!together) return [];
          const reason = `changes ${quoted(name)}, which often changes together with ${quoted(together.test)}`;
          return [{ strength: together.share, reason }];
        }),
      ),
    2,
  ),

  // In a test, comments are the commands and the checks. A compiler can also complain of one.
  onlyComments: acquits(({ files, code }, { clues }) => {
    const isInert = (file: PlacedFile): boolean =>
      file.role === "docs" ||
      (file.role !== "test" &&
        file.diff?.onlyComments === true &&
        (clues.phase === "test" || !clues.files.some((clue) => isSameFile(file, clue))));
    return when(code.length > 0 && files.every(isInert), "only comments");
  }, 5),
};
