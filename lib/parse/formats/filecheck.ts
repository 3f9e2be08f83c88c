import type { Mismatch } from "../failure";
import { fileName, readLocation } from "../paths";
import { textAt, toLine, type Line } from "../scan/line";
import { RANK, steady, type Finding, type Place, type Rule } from "./format";

const COMPLAINTS = [
  "(?:expected|excluded) string (?:not )?found in input",
  "is (?:not )?on the (?:same line as|line after) (?:the )?previous match",
  "match discarded|undefined variable: |unable to (?:substitute variable|represent numeric value)",
  "found (?:non-)?empty check string|found '[^']+' without previous|found '[^']+' with variable definition",
  "unsupported -NOT combo|invalid count in -COUNT|invalid regex: |found start of regex string with no end",
  "invalid (?:pseudo numeric )?variable name|invalid (?:name in string|substitution block|operand format)",
  "(?:numeric|string) variable (?:with name )?'[^']+' (?:defined earlier|already exists)|invalid format specifier in expression",
].join("|");
const ERROR = new RegExp(String.raw`: error: ((?:([\w-]+): )?(?:${COMPLAINTS}).*)`);
const NOTE = /:(\d+):\d+: (?:note|remark): (.*)/;
const NEAREST = /^(?:possible intended match|found here|'next' match was here|match was here)/;
const SUFFIX = /-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT(?:-\d+)?)$/;
const DUMP_HEADING = /^(?:Input file: |Check file: |-dump-input=help |(?:Full i|I)nput was:|$)/;
const MAX_STRAY_LINES = 3;

/** The directive and the pattern in a line of the check file. The caret under it points at the pattern. */
function readCheck(
  check: Line | undefined,
  named: string | undefined,
): Pick<Mismatch, "directive" | "prefix" | "pattern"> {
  const text = check?.text ?? "";
  const start = named ? Math.max(text.indexOf(named), 0) : 0;
  const written = /(?<![\w-])([A-Za-z][\w-]*)(?:\{LITERAL\})?:(.*)/.exec(text.slice(start));
  const directive = named ?? written?.[1] ?? null;
  const pattern = /^-{0,2}implicit-check-not='(.*)'$/.exec(text)?.[1] ?? written?.[2]?.trim() ?? text;
  return { directive, prefix: directive?.replace(SUFFIX, "") ?? null, pattern: pattern || null };
}

/** The input as the dump quotes it, without FileCheck's annotations. */
function readDump(lines: Line[], from: number): { input: Line[]; end: number } {
  const input: Line[] = [];
  for (const [offset, { text, number, boxed }] of lines.slice(from).entries()) {
    const quoted = /^\d+:(?: |$)(.*)/.exec(text)?.[1];
    if (quoted !== undefined) input.push(toLine(quoted, number, boxed));
    else if (/^(?:>{6}$|# `-|# error: )/.test(text)) return { input, end: from + offset + 1 };
  }
  return { input, end: lines.length };
}

/** Reads the notes of the first error, and passes over later errors to the dump. */
function readRest({ lines, at }: Place, mismatch: Mismatch): { quoted: Line[]; end: number } {
  const quoted: Line[] = [];
  const checkFile = readLocation(textAt(lines, at).split(": error: ")[0] ?? "")?.file;
  let isFirst = true;
  let end = at + 2;
  for (let index = end; index < lines.length && index - end <= MAX_STRAY_LINES; index++) {
    const text = textAt(lines, index);
    if (text === "<<<<<<") {
      const dump = readDump(lines, index + 1);
      return { quoted: dump.input, end: dump.end };
    }
    const note = NOTE.exec(text);
    const error = note ? null : ERROR.exec(text);
    const shown = lines[index + 1];
    if (error && readLocation(text.slice(0, error.index))?.file !== checkFile) break;
    if (error) isFirst = false;
    if (note && shown) {
      const input = { line: Number(note[1]?.slice(0, 9)), text: shown.text.slice(0, 1000) };
      if (isFirst && /^(?:scanning from here|previous match ended)/.test(note[2] ?? ""))
        mismatch.scanningFrom ??= input;
      if (isFirst && NEAREST.test(note[2] ?? "")) mismatch.nearest ??= input;
      quoted.push(shown);
    }
    if (note || error) end = ++index + 1;
    else if (DUMP_HEADING.test(text) || /^\^~*$/.test(text)) end = index + 1;
    else if (/error: |ERROR: |Assertion|Stack dump|UNREACHABLE|Sanitizer|: line \d/.test(text)) break;
  }
  return { quoted, end: Math.min(end, lines.length) };
}

/** From the test folder down: file names alone repeat, and the checkout's place differs. */
function checkFileIdentity(file: string): string {
  return /(?:^|\/)tests?\/(.*)/.exec(file)?.[1] ?? fileName(file);
}

function readMismatch({ index, 1: complaint = "", 2: named }: RegExpExecArray, place: Place): Finding {
  const printed = readLocation(place.text.slice(0, index));
  const location = printed?.file === "command line" ? null : printed;
  const mismatch: Mismatch = { ...readCheck(place.lines[place.at + 1], named), scanningFrom: null, nearest: null };
  const rest = readRest(place, mismatch);
  return {
    kind: "filecheck",
    rank: RANK.diagnostic,
    message: mismatch.pattern ? `${complaint}: ${mismatch.pattern}` : complaint,
    ...location,
    mismatch,
    ...rest,
    identity: [checkFileIdentity(location?.file ?? ""), mismatch.pattern?.replace(/\s+/g, " ") ?? ""],
    within: location ? undefined : "test",
    unit: location?.file,
  };
}

function unlocated(message: string, rank: Finding["rank"]): Finding {
  return { kind: "filecheck", rank, message, identity: [steady(message)], within: "test", follows: true };
}

export const fileCheckRules: Rule[] = [
  { markers: ["error: "], pattern: ERROR, read: readMismatch },
  {
    markers: ["error: "],
    pattern: /(?<!["'])FileCheck error: '[^']*' is empty\.?/,
    // The error of the program before it may lack a newline.
    read: ({ 0: message, index }, { text }) =>
      text.slice(0, index).includes("error: ") ? null : unlocated(message, RANK.echo),
  },
  {
    markers: ["error: ", "Could not open "],
    pattern:
      /^(?:error: )?((?:no check strings found with prefix|supplied (?:check|comment) prefix must|Could not open (?:check|input) file ').*)/,
    read: ([, message = ""]) => unlocated(message, RANK.diagnostic),
  },
  {
    // A dump whose error was cut off still only quotes its input.
    markers: ["<<<<<<"],
    pattern: /^<{6}$/,
    read(_, { lines, at }) {
      const { input, end } = readDump(lines, at + 1);
      const isError = lines.slice(at, end).some(({ text }) => /^\w+:\w.* error: /.test(text));
      return { ...unlocated("FileCheck found a mismatch", isError ? RANK.diagnostic : RANK.hint), quoted: input, end };
    },
  },
];
