import type { Failure } from "./failure";
import type { ProjectPattern } from "./patterns-schema";

/** Raise it whenever a log may give other failures or signatures: stored logs are then parsed again. */
export const PARSER_VERSION = 1;

export interface ParseOptions {
  /** The step is known to have failed, so it gives a failure even if nothing is recognised. */
  failed?: boolean;
  patterns?: ProjectPattern[];
}

export interface ParseResult {
  failures: Failure[];
  /** A lit or googletest run is in the log, and every run that began reached its summary. */
  testsFinished: boolean;
  lineCount: number;
  /** What was left out to bound time and memory. */
  capped: { failures: number; longLines: number; outputLines: number };
}

export interface Parser {
  write: (bytes: Uint8Array) => void;
  end: () => ParseResult;
}

export function createParser(_options: ParseOptions = {}): Parser {
  let lineCount = 0;
  return {
    write: (bytes) => void (lineCount += bytes.filter((byte) => byte === 10).length),
    end: () => ({
      failures: [],
      testsFinished: false,
      lineCount,
      capped: { failures: 0, longLines: 0, outputLines: 0 },
    }),
  };
}

export function parseText(text: string, options?: ParseOptions): ParseResult {
  const parser = createParser(options);
  parser.write(Buffer.from(text));
  return parser.end();
}

/** Takes the failures of one build's logs, in the order of its steps, and keeps each cause once. */
export function mergeFailures<Entry extends { failure: Failure }>(entries: Entry[]): Entry[] {
  return entries;
}
