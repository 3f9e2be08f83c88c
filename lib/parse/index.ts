import { describe, unrecognised } from "./describe";
import { diagnose, listedFailure } from "./diagnose";
import { DistinctFailures, type Entry } from "./distinct";
import type { Failure } from "./failure";
import { Finder } from "./findings";
import { RULES } from "./formats";
import { steady } from "./formats/format";
import { projectRule } from "./formats/project";
import { CUES, Framer } from "./framing";
import { LIT_DECOYS } from "./framing/lit";
import { Outline } from "./framing/outline";
import { withoutEchoes } from "./merge";
import type { ProjectPattern } from "./patterns-schema";
import { MarkerSearch } from "./scan/markers";
import { Scanner } from "./scan/scanner";

export { mergeFailures } from "./merge";

/** Raise it whenever a log may give other failures or signatures: stored logs are then parsed again. */
export const PARSER_VERSION = 3;

export const MAX_FAILURES = 50_000;
/** Later failures keep only the top of their stack and of their excerpt. */
export const MAX_DETAILED_FAILURES = 50;

/** A string holds on to the whole line that it was cut from. With this many failures, copying them is worth its time. */
const COPIED_FROM = 4000;

export interface ParseOptions {
  /** The step is known to have failed, so it gives a failure even if nothing is recognised. */
  failed?: boolean;
  patterns?: ProjectPattern[];
  /** How much is scanned at once. It changes no result for lines shorter than it. */
  blockBytes?: number;
}

export interface ParseResult {
  failures: Failure[];
  /** A test run is in the log, every run that began reached its summary, and no failure was left out. */
  testsFinished: boolean;
  lineCount: number;
  /** What was left out or shortened to bound time and memory. */
  capped: { failures: number; details: number; longLines: number; outputLines: number };
}

export interface Parser {
  write: (bytes: Uint8Array) => void;
  end: () => ParseResult;
}

function toolsFor(patterns: ProjectPattern[]): { finder: Finder; search: MarkerSearch } {
  const rules = [...patterns.map(projectRule), ...RULES];
  const markers = [...rules, ...CUES].flatMap((reader) => reader.markers);
  return { finder: new Finder(rules), search: new MarkerSearch(markers, LIT_DECOYS) };
}

let standardTools: ReturnType<typeof toolsFor> | undefined;

function abridged(failure: Failure): Failure {
  const stacks = failure.stacks.slice(0, 1).map(({ title, frames }) => {
    const meaningful = frames.filter(({ role }) => role !== "plumbing");
    const component = meaningful.findIndex(({ role }) => role === "component");
    return { title, frames: meaningful.filter((_, index) => index === 0 || index === component) };
  });
  return { ...failure, stacks, excerpt: failure.excerpt.slice(0, 1) };
}

/** Builds print errors that they recover from: a fetch that is tried again, a probe of the compiler. */
function couldBeRecovered({ test, target, kind }: Failure): boolean {
  return !test && !target && (kind === "infra" || kind === "compile-error" || kind === "link-error");
}

function unexplainedStep({ failure }: Outline, { recent }: Framer): Failure {
  const lines = failure && !recent.length ? [failure] : recent;
  const cause = unrecognised("test-failure", lines, failure?.text ?? "The step failed");
  return describe({ ...cause, identity: [steady(cause.lines[cause.at]?.text ?? "")] }, {});
}

export function createParser({ failed = false, patterns = [], blockBytes }: ParseOptions = {}): Parser {
  const { finder, search } = patterns.length ? toolsFor(patterns) : (standardTools ??= toolsFor([]));
  const distinct = new DistinctFailures<Entry>();
  const capped = { failures: 0, details: 0 };
  let lastResort: (() => Failure) | undefined;

  const isPastDetails = (): boolean => distinct.entries.length >= MAX_DETAILED_FAILURES;

  function add(failure: Failure): void {
    const count = distinct.entries.length;
    if (count >= MAX_FAILURES) return void capped.failures++;
    const isAbridged = isPastDetails() && (failure.stacks.length > 0 || failure.excerpt.length > 1);
    const kept = isAbridged ? abridged(failure) : failure;
    distinct.add({ failure: count < COPIED_FROM ? kept : structuredClone(kept) });
    if (isAbridged && distinct.entries.length > count) capped.details++;
  }

  const outline = new Outline({
    section(section) {
      const diagnosis = diagnose(section, (lines) => finder.findAll(lines, isPastDetails()));
      diagnosis.failures.forEach(add);
      // Errors after the step has failed come from its cleaning up.
      if (!lastResort || !outline.failure || section.first < outline.failure.number)
        lastResort = diagnosis.lastResort ?? lastResort;
    },
    listed(test, status, line) {
      if (status !== "FAIL" || !distinct.hasTest(test)) add(listedFailure(test, status, line));
    },
  });
  const framer = new Framer(outline, finder.isReport);
  const scanner = new Scanner(search, framer, blockBytes);

  return {
    write: (bytes) => scanner.write(bytes),
    end() {
      const lineCount = scanner.end();
      outline.listener.section(outline.section);
      const hasFailed = failed || outline.failure !== null;
      const failures = withoutEchoes(distinct.entries)
        .map(({ failure }) => failure)
        .filter((failure) => hasFailed || !outline.exitedWell || !couldBeRecovered(failure));
      if (hasFailed && !failures.length) failures.push(lastResort?.() ?? unexplainedStep(outline, framer));
      return {
        failures,
        testsFinished: outline.finishedRuns > 0 && outline.openRuns === 0 && capped.failures === 0,
        lineCount,
        capped: { ...capped, longLines: scanner.longLines, outputLines: framer.droppedLines },
      };
    },
  };
}

export function parseText(text: string, options?: ParseOptions): ParseResult {
  const parser = createParser(options);
  parser.write(Buffer.from(text));
  return parser.end();
}
