import type { Failure, FailureKind } from "./failure";
import type { Found } from "./findings";
import { UNKNOWN_DEATH } from "./formats/crash";
import { RANK, steady } from "./formats/format";
import { endOfRun, type Line } from "./scan/line";
import { signatureOf } from "./signature";
import { firstMeaningful, firstOfComponent } from "./stack/stack";
import { stableTestName } from "./test-names";

export const MAX_MESSAGE_LENGTH = 1000;
const MAX_EXCERPT_LINES = 20;
const MAX_EXCERPT_WIDTH = 400;

/** Where a failure happened. */
export interface Setting {
  test?: string;
  gtestCase?: string;
  target?: string;
  command?: string;
  runLine?: number;
  first?: number;
  last?: number;
}

/** Never inside a surrogate pair, which could not be stored. */
const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, "")}...` : text;

function excerptOf({ lines, start, end }: Found): string[] {
  const margin = lines[start]?.indent ?? 0;
  // A compiler indents the source that it shows.
  const last = endOfRun(
    lines,
    end,
    ({ text, indent, boxed }) => text !== "" && indent > margin && boxed === lines[start]?.boxed,
    3,
  );
  return lines
    .slice(start, Math.min(last, start + 2 * MAX_EXCERPT_LINES))
    .filter(({ text }) => text)
    .slice(0, MAX_EXCERPT_LINES)
    .map(({ text, indent }) => clip(" ".repeat(Math.max(indent - margin, 0)) + text, MAX_EXCERPT_WIDTH));
}

export function describe(cause: Found, setting: Setting): Failure {
  const { stacks = [], lines } = cause;
  const test = setting.test ?? cause.test ?? null;
  const frame = firstMeaningful(stacks[0]);
  const place = cause.file ? cause : frame;
  const causeLine = lines[cause.at]?.number ?? setting.first ?? 1;
  const context = {
    stableTest: test && clip(stableTestName(test, setting.gtestCase), MAX_MESSAGE_LENGTH / 2),
    target: setting.target ?? null,
    stacks,
    runningPass: cause.runningPass ?? null,
    programArguments: cause.programArguments ?? null,
  };
  return {
    kind: cause.kind,
    recognised: cause.recognised ?? true,
    test,
    message: clip(
      cause.message === UNKNOWN_DEATH && frame ? `Crashed in ${frame.function}` : cause.message,
      MAX_MESSAGE_LENGTH,
    ),
    file: place?.file ?? null,
    line: place?.line ?? null,
    frame: frame?.function ?? null,
    blameFrame: firstOfComponent(stacks[0])?.function ?? null,
    signature: signatureOf(cause, context),
    stableTest: context.stableTest,
    target: context.target,
    stacks,
    runningPass: context.runningPass,
    programArguments: context.programArguments,
    mismatch: cause.mismatch ?? null,
    command: setting.command ?? null,
    runLine: setting.runLine ?? null,
    excerpt: excerptOf(cause),
    log: {
      first: Math.min(setting.first ?? lines[cause.start]?.number ?? causeLine, causeLine),
      cause: causeLine,
      last: Math.max(setting.last ?? lines[cause.end - 1]?.number ?? causeLine, causeLine),
    },
  };
}

const TELLING = /\b(?:error|fail(?:ed|ure|s)?|fatal|cannot|unable|denied|not found|differ|mismatch|expect(?:ed)?)\b/i;
/** These are said of every failure. */
const BOILERPLATE =
  /^(?:(?:# )?error: command |Exit Code: |elapsedTime=|process killed|FAILED \*|```|<\/?\w+>|\.\.\.$|\S+\.o:$|={5}|-{5})/;
const MAX_TELLING_LINES = 10;

/** Stands in for a cause where no format matched: the last lines of output, and the one that sounds worst. */
export function unrecognised(kind: FailureKind, output: Line[], otherwise: string): Found {
  const lines = output.filter(({ text }) => text && !BOILERPLATE.test(text)).slice(-MAX_TELLING_LINES);
  const telling = lines.findIndex(({ text }) => TELLING.test(text));
  const at = telling < 0 ? lines.length - 1 : telling;
  const message = lines[telling]?.text ?? otherwise;
  return {
    kind,
    rank: RANK.hint,
    recognised: false,
    message,
    identity: [steady(message)],
    within: "test",
    lines,
    at,
    start: 0,
    end: lines.length,
  };
}
