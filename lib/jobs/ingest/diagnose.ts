import { attempt } from "es-toolkit";
import { isGreen, isRed } from "@/lib/api/builds";
import type { Context } from "@/lib/context";
import type { FailureRecord } from "@/lib/db/builds";
import type { Db } from "@/lib/db/connection";
import type { Build, Log, Step } from "@/lib/db/generated/client";
import { readLogChunks, readLogLines } from "@/lib/db/logs";
import { createParser, mergeFailures, parseText, type ParseOptions, type ParseResult } from "@/lib/parse";
import type { Failure, FailureKind } from "@/lib/parse/failure";
import { TestTargets } from "./test-targets";

export type BuildWithLogs = Pick<Build, "id" | "result" | "summary"> & { steps: Step[]; logs: Log[] };
type Patterns = ParseOptions["patterns"];

export interface Diagnosis {
  failures: FailureRecord[];
  /** For each step that was not green and whose log was parsed. */
  steps: { buildId: number; number: number; ranToEnd: boolean }[];
  logs: { id: number; capped: ParseResult["capped"] | null }[];
}

/** Outside a test, each of these may have stopped the step before all of its suites had run. */
const STOPS_A_STEP: FailureKind[] = ["compile-error", "link-error", "configure-error", "infra", "timeout"];

/** The steps whose text a log holds: a script's failed sub-steps, or else the log's own step. */
function stepsToParse({ steps }: BuildWithLogs, { stepNumber }: Log): Step[] {
  const subSteps = steps.filter(({ parent }) => parent === stepNumber);
  if (subSteps.every(({ result }) => isGreen(result))) return steps.filter(({ number }) => number === stepNumber);
  // LLVM's sanitizer bots print the reports of the step before in a step of their own.
  return subSteps.filter(({ result, name }) => !isGreen(result) || name.startsWith("sanitizer logs"));
}

async function* bytesOf(db: Db, logId: number, { firstLine: from, lastLine: to }: Step): AsyncIterable<Buffer> {
  if (from === null || to === null) for await (const { bytes } of readLogChunks(db, logId)) yield bytes;
  else for await (const { lines } of readLogLines(db, logId, { from, to })) yield Buffer.from(`${lines.join("\n")}\n`);
}

/** Gives the parser's error, if it has a fault: that must not stop other builds, as one of the database's should. */
async function parseStep(db: Db, log: Log, step: Step, patterns: Patterns): Promise<ParseResult | Error> {
  const parser = createParser({ failed: step.result === "failure", patterns });
  const targets = new TestTargets();
  for await (const bytes of bytesOf(db, log.id, step)) {
    targets.read(bytes);
    const [fault] = attempt<void, Error>(() => parser.write(bytes));
    if (fault) return fault;
  }
  const [fault, result] = attempt<ParseResult, Error>(() => parser.end());
  if (!result) return fault;
  const before = (step.firstLine ?? 1) - 1;
  const inWholeLog = ({ log: { first, cause, last }, ...failure }: Failure): Failure => ({
    ...failure,
    log: { first: first + before, cause: cause + before, last: last + before },
  });
  const testsFinished = result.testsFinished && !targets.someDidNotRun;
  return { ...result, testsFinished, failures: before === 0 ? result.failures : result.failures.map(inWholeLog) };
}

function ranToEnd({ result }: Step, { testsFinished, failures }: ParseResult): boolean {
  const stopped = failures.some(({ test, kind }) => test === null && STOPS_A_STEP.includes(kind));
  return result === "failure" && testsFinished && !stopped;
}

/** What the source says, for a fault that left nothing in a log. */
function failuresFromSummary(
  build: BuildWithLogs,
  step: Step | undefined,
  fields: Partial<Failure> = {},
): FailureRecord[] {
  const text = step?.summary || build.summary || `${step?.name ?? "The build"} failed`;
  return parseText(text, { failed: true })
    .failures.slice(0, 1)
    .map((failure) => ({ buildId: build.id, logId: null, step: step?.name ?? "", failure: { ...failure, ...fields } }));
}

function unloggedFailures(build: BuildWithLogs, logged: FailureRecord[]): FailureRecord[] {
  const { result, steps, logs } = build;
  const explained = logged.some(({ failure }) => (result === "retry" ? failure.kind === "infra" : failure.recognised));
  if ((result === "retry" || result === "exception") && !explained) {
    const message = result === "retry" ? "The worker was lost" : "The build ended in an exception";
    const fields = { kind: "infra", recognised: true, message, signature: `infra:${result}` } as const;
    return failuresFromSummary(
      build,
      steps.findLast((step) => step.result === result),
      fields,
    );
  }
  if (result !== "failure") return [];
  // A pruned log leaves its step unknown, but a step that never had one still failed.
  const failed = steps.filter((step) => isRed(step.result));
  if (failed.length === 0 && logged.length === 0) return failuresFromSummary(build, undefined);
  const silent = failed.filter((step) => !logs.some(({ stepNumber }) => stepNumber === (step.parent ?? step.number)));
  return silent.flatMap((step) => failuresFromSummary(build, step));
}

/** Parses a build's stored logs. */
export async function diagnose(
  { db, log: logger }: Context,
  build: BuildWithLogs,
  patterns: Patterns,
): Promise<Diagnosis> {
  const found: FailureRecord[][] = [];
  const steps = new Map<number, boolean>();
  const logs: Diagnosis["logs"] = [];
  for (const log of build.logs.filter(({ parserVersion }) => parserVersion !== null)) {
    const capped = { failures: 0, details: 0, longLines: 0, outputLines: 0 };
    for (const step of log.pruned ? [] : stepsToParse(build, log)) {
      const parsed = await parseStep(db, log, step, patterns);
      if (parsed instanceof Error) {
        logger.error({ err: parsed, logId: log.id }, "the parser failed on a log");
        continue;
      }
      found.push(parsed.failures.map((failure) => ({ buildId: build.id, logId: log.id, step: step.name, failure })));
      if (!isGreen(step.result)) steps.set(step.number, steps.get(step.number) || ranToEnd(step, parsed));
      for (const what of ["failures", "details", "longLines", "outputLines"] as const)
        capped[what] += parsed.capped[what];
    }
    logs.push({ id: log.id, capped: Object.values(capped).some(Boolean) ? capped : null });
  }
  const logged = mergeFailures(found.flat());
  return {
    failures: [...logged, ...unloggedFailures(build, logged)],
    steps: [...steps].map(([number, ranToEnd]) => ({ buildId: build.id, number, ranToEnd })),
    logs,
  };
}
