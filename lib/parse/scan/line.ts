import { stripVTControlCharacters } from "node:util";

/** A line as its tool printed it, without what terminals, CI systems, mail and lit put around it. */
export interface Line {
  /** Counts from 1, splitting on "\n" alone. */
  number: number;
  /** Trimmed. */
  text: string;
  indent: number;
  /** It stood in the box that lit's internal shell draws around a command's output. */
  boxed: boolean;
}

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d| UTC)?`;
/** `gh run view --log` puts the job and the step before the time; `docker build` has a step and seconds. */
const TIMESTAMP = new RegExp(
  String.raw`^(?:(?:[^\t]{1,200}\t[^\t]{1,200}\t)?\uFEFF?(?:\[${TIME}\]|${TIME}(?= |$))|#\d+ \d+\.\d+(?= |$)) ?`,
);
const QUOTE = /^ {0,3}>(?: {0,2}>)* ?/;
/** lld's notes and the end of FileCheck's input dump only look like quoting. */
const OWN_ARROWS = /^(?:>>>>>>$|>>> (?:referenced |defined |did you mean| {8}))/;
/** GitHub Actions, MSBuild, Nix, the Open Build Service, MacPorts and VS Code. */
const TOOL_PREFIX =
  /^(?:##\[(?:error|warning|group)\]| {0,5}\d{1,3}>|[a-z][\w.+-]{1,60}>(?: |$)|\[ *\d+s\](?: |$)|:info:\w+ |\[(?:build|cmake|ctest)\](?: |$))/;
const BOX = /^\s*# \|(?: |$)/;
/* eslint-disable no-control-regex -- control characters are what these remove */
/** Buildkite's times and Jenkins's console notes are escape sequences with a payload. */
const HIDDEN_TEXT = /\x1b_bk;t=\d+\x07|\x1b\[8mha:[\w+/=]*/g;
const CONTROL = /[\0-\x08\v\f\x0e-\x1f\x7f\uFEFF]/g;

/* eslint-enable no-control-regex */

/** Searches for single characters are far quicker than one for any control character. */
const isPlain = (raw: string): boolean =>
  !(raw.includes("\x1b") || raw.includes("\0") || raw.includes("\xa0") || raw.includes("\t"));

function withoutEscapes(raw: string): string {
  if (isPlain(raw)) return raw;
  return stripVTControlCharacters(raw.replace(HIDDEN_TEXT, "")).replace(CONTROL, "").replaceAll("\xa0", " ");
}

function withoutQuote(text: string): string {
  const quote = QUOTE.exec(text)?.[0];
  if (!quote) return text;
  const kept = [quote.lastIndexOf(">>>>>>"), quote.lastIndexOf(">>> ")].find(
    (start) => start >= 0 && OWN_ARROWS.test(text.slice(start)),
  );
  return text.slice(kept ?? quote.length);
}

/** Most lines have none of it, and this is told from how they start. */
const MAY_BE_DECORATED = /^ {0,5}\d{0,3}>|^[\w.+-]{2,61}>|^[\d[:\uFEFF]|^#(?:#|\d+ \d+\.)|^\s*# \|/;

export function cleanLine(raw: string, number: number): Line {
  if (!MAY_BE_DECORATED.test(raw) && isPlain(raw)) return toLine(raw.trimEnd(), number, false);
  const undated = withoutQuote(
    withoutEscapes(raw)
      .replace(/^\uFEFF/, "")
      .trimEnd(),
  ).replace(TIMESTAMP, "");
  const printed = withoutQuote(undated).replace(TOOL_PREFIX, "");
  const box = BOX.exec(printed)?.[0] ?? "";
  return toLine(printed.slice(box.length), number, box !== "");
}

export function toLine(printed: string, number: number, boxed: boolean): Line {
  const text = printed.trimStart();
  return { number, text, indent: printed.length - text.length, boxed };
}

/** `#12 …`. Most lines of a failure are these, so they get a short cut wherever lines are read. */
export function isNumberedFrame(text: string): boolean {
  return text.charCodeAt(0) === 0x23 && text.charCodeAt(1) >= 0x30 && text.charCodeAt(1) <= 0x39;
}

export const textAt = (lines: Line[], index: number): string => lines[index]?.text ?? "";

/** The index of the first line from `from` on that fails the test, looking at no more than `limit`. */
export function endOfRun(lines: Line[], from: number, belongs: (line: Line) => boolean, limit = Infinity): number {
  let index = from;
  for (let line = lines[index]; line && index - from < limit && belongs(line); line = lines[index]) index++;
  return index;
}

export function joinLines(lines: Line[]): string {
  return lines.flatMap(({ text }) => text || []).join(" ");
}
