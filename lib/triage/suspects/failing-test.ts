import type { Failure } from "@/lib/parse/failure";
import type { CommitFacts } from "../commit";
import { findClues } from "./clues";
import { isSameFile, placeOf } from "./layout";

/**
 * Gives a function that tells whether a commit brings a failure's test in: by adding it, or by lifting an XFAIL or the
 * like from it or its folder. Before either, the test did not pass: it did not count.
 */
export function effectOnTest(failure: Failure): (commit: CommitFacts) => "adds" | "enables" | null {
  const { tests } = findClues({ failures: [failure] });
  function covers(path: string): boolean {
    const file = placeOf(path);
    const isAbove = (topic: string[]): boolean => file.topic.every((folder) => topic.includes(folder));
    return tests.some((test) => (file.name === "lit.local.cfg" ? isAbove(test.topic) : isSameFile(file, test)));
  }
  return ({ files }) => {
    if (files.some(({ path, tests: effect }) => effect === "enables" && covers(path))) return "enables";
    return files.some(({ path, status }) => status === "created" && covers(path)) ? "adds" : null;
  };
}
