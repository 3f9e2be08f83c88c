import { posix } from "node:path";
import { testPath } from "@/lib/parse/test-names";
import type { ChangedFile, CommitFacts } from "../commit";
import type { Key } from "./types";

export type Switch = "disables" | "enables";

/** A change to more tests than this is told by its first ones. */
const TESTS_CHECKED = 20;

const isFileOf = (test: string, path: string): boolean => `/${path}`.endsWith(`/${testPath(test)}`);

/** A googletest case is in a file named after its suite: `ADTTests/DenseMapTest/Erase` in `DenseMapTest.cpp`. */
const isSuiteOf = (test: string, path: string): boolean =>
  /Tests?\.cpp$/.test(path) && testPath(test).split(/[/.]/).includes(posix.basename(path, ".cpp"));

function isConfigurationOf(test: string, path: string): boolean {
  const [, folder] = /^(.*\/)lit\.local\.cfg(?:\.py)?$/.exec(`/${path}`) ?? [];
  const parts = testPath(test).split("/");
  return parts.slice(0, -1).some((_, index) => folder?.endsWith(`/${parts.slice(0, index + 1).join("/")}/`));
}

export const filesOfTest = ({ files }: CommitFacts, test: string): ChangedFile[] =>
  files.filter(({ path }) => isFileOf(test, path) || isSuiteOf(test, path) || isConfigurationOf(test, path));

/** Without a diff, or where it names the test, the commit's subject is taken at its word. */
function bySubject(subject: string, test: string, files: ChangedFile[]): Switch | null {
  if (!files.some(({ added }) => added === null) && !subject.includes(posix.basename(testPath(test)))) return null;
  if (/\b(?:re-?)?enabl|\bun-?xfail|\bremove xfail/i.test(subject)) return "enables";
  return /\b(?:disabl|xfail|unsupported|skip)/i.test(subject) ? "disables" : null;
}

/** What a commit does to whether a test runs: deleting it, XFAIL, UNSUPPORTED, REQUIRES, or its lit.local.cfg. */
export function switchOf(commit: CommitFacts, test: string): Switch | null {
  const files = filesOfTest(commit, test);
  if (files.length === 0) return null;
  const isMoved = files.some(({ status }) => status === "created");
  if (!isMoved && files.some(({ path, status }) => status === "deleted" && isFileOf(test, path))) return "disables";
  return files.find(({ tests }) => tests)?.tests ?? bySubject(commit.subject, test, files);
}

/** The last of the commits, oldest first, that between them leave all these tests disabled. */
export function disabling<Commit extends CommitFacts>(commits: Commit[], tests: string[]): Commit | null {
  const lastSwitches = tests.slice(0, TESTS_CHECKED).map((test) => {
    const last = commits.findLast((commit) => switchOf(commit, test));
    return last && switchOf(last, test) === "disables" ? last : null;
  });
  return lastSwitches.includes(null) ? null : (commits.findLast((commit) => lastSwitches.includes(commit)) ?? null);
}

export const enablesAny = (commit: CommitFacts, tests: string[]): boolean =>
  tests.slice(0, TESTS_CHECKED).some((test) => switchOf(commit, test) === "enables");

/** The commit that brought a disabled test back, unless a later one disabled it again. */
export function reenabling<Commit extends CommitFacts>(commits: Commit[], test: string): Commit | null {
  const restores = (commit: Commit): boolean => filesOfTest(commit, test).some(({ status }) => status === "created");
  const last = commits.findLast((commit) => switchOf(commit, test) ?? restores(commit));
  return last && switchOf(last, test) !== "disables" ? last : null;
}

/** The tests whose disabling would hide these failures. For an unexpected pass, XFAIL is the fault itself. */
export function hideableTests(keys: Key[]): string[] {
  const tests = keys.flatMap(({ test, kind }) => (kind === "unexpected-pass" ? [] : (test ?? [])));
  return [...new Set(tests)].sort();
}
