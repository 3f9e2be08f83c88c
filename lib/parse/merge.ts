import { isSanitizer } from "./causes";
import { kindOfTarget } from "./diagnose";
import { DistinctFailures, isVague, type Entry } from "./distinct";
import type { Failure } from "./failure";

/** The test keeps its name, its command and its place in its log. */
function explainedBy(report: Failure, failure: Failure): Failure {
  const { test, stableTest, command, runLine, target, programArguments, runningPass, log } = failure;
  return { ...report, test, stableTest, command, runLine, target, programArguments, runningPass, log };
}

/** Its output was shown, and held at most the shell's word that it died or FileCheck's that it got nothing. */
function diedSilently(failure: Failure): boolean {
  const { command, recognised, excerpt, programArguments } = failure;
  return isVague(failure) && command !== null && programArguments === null && excerpt.length <= Number(recognised);
}

/** Sanitizer bots send reports to files and print them in a later step. Gives each to the tests that it ended. */
function withSeparateReports<T extends Entry>(entries: T[]): T[] {
  const reports = entries.map(({ failure }) => failure).filter(({ test, kind }) => !test && isSanitizer(kind));
  const byFrame = new Map(reports.map((report) => [report.blameFrame, report]));
  const only = new Set(reports.map(({ signature }) => signature)).size === 1 ? reports[0] : undefined;
  return entries.map((entry) => {
    const { failure } = entry;
    if (!failure.test) return entry;
    const isCrash = failure.kind === "crash" && failure.blameFrame !== null;
    const report = isCrash ? byFrame.get(failure.blameFrame) : diedSilently(failure) ? only : undefined;
    return report ? { ...entry, failure: explainedBy(report, failure) } : entry;
  });
}

/** A compiler that dies in the build as it does in a test has still failed a command of its own. */
const isBuildOutput = (target: string | null): boolean => target !== null && kindOfTarget(target) !== "test-failure";

/** Drops what another failure says better: a report that a test has too, and a command whose output was cut off. */
export function withoutEchoes<T extends Entry>(entries: T[]): T[] {
  const explained = withSeparateReports(entries);
  const failures = explained.map(({ failure }) => failure);
  const ofTests = new Set(failures.flatMap(({ test, signature }) => (test ? signature : [])));
  const knownTargets = new Set(failures.flatMap(({ recognised, target }) => (recognised ? (target ?? []) : [])));
  const isEcho = ({ test, target, recognised, signature }: Failure): boolean =>
    !test && (target && !recognised ? knownTargets.has(target) : ofTests.has(signature) && !isBuildOutput(target));
  return explained.filter(({ failure }) => !isEcho(failure));
}

/** Takes the failures of one build's logs, in the order of its steps, and keeps each cause once. */
export function mergeFailures<T extends Entry>(entries: T[]): T[] {
  const distinct = new DistinctFailures<T>();
  for (const entry of entries) distinct.add(entry);
  const merged = withoutEchoes(distinct.entries);
  // A log that says only that its step failed adds nothing to one that says why.
  const isEmpty = ({ failure }: T): boolean => !failure.recognised && !failure.test && failure.kind === "test-failure";
  return merged.every(isEmpty) ? merged : merged.filter((entry) => !isEmpty(entry));
}
