import { fileName, lineNumber, readLocation, repositoryPath, type Location } from "../paths";
import { joinLines, textAt } from "../scan/line";
import { readableName } from "../stack/names";
import { isGenericFile } from "../stack/roles";
import { RANK, type Finding, type Place, type Rule } from "./format";

/** A check in a header or a library fails for whoever misused it, so each caller is another bug. */
export const isSharedCode = (file: string): boolean => isGenericFile(file) || /\.(?:h|hpp)$/.test(file);

function assertion(condition: string, location: Location | null, signature = ""): Finding {
  const file = location?.file ?? "";
  return {
    kind: "assertion",
    rank: RANK.report,
    message: `Assertion \`${condition}' failed.`,
    ...location,
    identity: [fileName(file), condition.replace(/[\s()]/g, "")],
    within: !file || isSharedCode(file) ? "caller" : undefined,
    reporter: readableName(signature),
  };
}

const at = (file = "", line?: string): Location => ({ file: repositoryPath(file.trim()), line: lineNumber(line) });

/** glibc's `program: file:line: function: `, and the same from GPUs. */
function placeBefore(prefix: string): [Location | null, string] {
  const end = /:\d+: /.exec(prefix);
  if (!end) return [null, ""];
  const after = end.index + end[0].length;
  return [readLocation(prefix.slice(0, after - 2)), prefix.slice(after).replace(/: $/, "")];
}

const MAX_WRAPPED_LINES = 5;

/** Mail wraps long lines: adds the next ones until the report is whole. */
function unwrapped({ lines, at: start }: Place, whole: RegExp): { match: RegExpExecArray; end: number } | null {
  for (let end = start + 1; end <= start + MAX_WRAPPED_LINES; end++) {
    const text = joinLines(lines.slice(start, end));
    const match = whole.exec(text.slice(text.search(/\bAssertion\b/)));
    if (match) return { match, end };
  }
  return null;
}

function readGlibc(head: RegExpExecArray, place: Place): Finding | null {
  const whole = unwrapped(place, /^Assertion [`'‘](.*)['`’] failed/);
  if (!whole) return null;
  let prefix = place.text.slice(0, head.index);
  let start = place.at;
  while (!/:\d+: /.test(prefix) && place.at - start < MAX_WRAPPED_LINES && textAt(place.lines, start - 1)) {
    prefix = `${textAt(place.lines, --start)} ${prefix}`;
  }
  const [location, signature] = placeBefore(prefix);
  return {
    ...assertion(whole.match[1] ?? "", location, signature),
    start: location ? start : place.at,
    end: whole.end,
  };
}

/** Darwin and the BSDs, MSVC and AIX, and musl. */
const WORDINGS = [
  /^Assertion failed: \((?<condition>.*)\), function (?<name>[^,]+), file (?<file>[^,]+), line (?<line>\d+)/,
  /^Assertion failed: (?<condition>.*), file:? (?<file>[^,]+), line:? (?<line>\d+)(?:, (?<name>.*))?/,
  /^Assertion failed: (?<condition>.*) \((?<file>[^\s()]+): (?<name>[^\s:]+): (?<line>\d+)\)/,
];

function readAssertionFailed({ index }: RegExpExecArray, place: Place): Finding | null {
  for (const wording of WORDINGS) {
    const whole = unwrapped(place, wording);
    if (!whole) continue;
    const { condition = "", file, line, name } = whole.match.groups ?? {};
    return { ...assertion(condition, at(file, line), name), message: `Assertion failed: ${condition}`, end: whole.end };
  }
  // llvm-libc and Microsoft's standard library put the place first.
  const location = readLocation(place.text.slice(0, index).replace(/ ?: $/, ""));
  const message = place.text.slice(index);
  const condition = message.slice("Assertion failed:".length).trim();
  return condition && (location || index === 0) ? { ...assertion(condition, location), message } : null;
}

/** MinGW gives each part a line of its own. */
function readMinGw(_: RegExpExecArray, { lines, at: start }: Place): Finding | null {
  const texts = lines.slice(start, start + 8).map(({ text }) => text);
  const [, file, line] = /^File: (.+), Line (\d+)$/m.exec(texts.join("\n")) ?? [];
  const last = texts.findIndex((text) => text.startsWith("Expression: "));
  const condition = texts[last]?.slice("Expression: ".length);
  return condition ? { ...assertion(condition, at(file, line)), end: start + last + 1 } : null;
}

/** A check whose message is best left in its own words. */
function worded(markers: string[], pattern: RegExp): Rule {
  return {
    markers,
    pattern,
    read: ({ groups: { condition = "", file, line } = {} }, { text }) => ({
      ...assertion(condition, at(file, line)),
      message: text,
    }),
  };
}

export const assertionRules: Rule[] = [
  {
    markers: [": Assertion", "Assertion `", "Assertion '"],
    pattern: /(?<=^|: |\] )Assertion(?: [`'‘]|$)/,
    read: readGlibc,
  },
  { markers: ["Assertion failed"], pattern: /(?<!["'\w])Assertion failed:/, read: readAssertionFailed },
  { markers: ["Assertion failed"], pattern: /^Assertion failed!$/, read: readMinGw },
  {
    // The hardened modes of libc++, and Android.
    markers: [": assertion ", "Hardening assertion"],
    pattern: /(?<=: )(?:libc\+\+ Hardening )?assertion (?=\S)/,
    read({ index, 0: opening }, { text }) {
      const [location, signature] = placeBefore(text.slice(0, index));
      const end = text.lastIndexOf(" failed");
      if (!location || end < index || /^(?:error|warning|note)\b/.test(signature)) return null;
      return { ...assertion(text.slice(index + opening.length, end), location, signature), message: text.slice(index) };
    },
  },
  // NetBSD, OpenBSD and newlib.
  worded(
    ['" failed: file'],
    /^(?:\S+: )?assertion "(?<condition>.*)" failed: file "(?<file>[^"]+)", line (?<line>\d+)/,
  ),
  // The OpenMP runtime, the sanitizers' own checks, and flang.
  worded(["Assertion failure"], /^Assertion failure at (?<file>[^(]+)\((?<line>\d+)\): (?<condition>.*)/),
  worded(["CHECK failed"], /^(?:==\d+==)?\w+:? CHECK failed: (?<file>\S+):(?<line>\d+) "(?<condition>[^"]*)"/),
  worded(
    ["fatal internal"],
    /^fatal internal error: CHECK\((?<condition>.*)\) failed at (?<file>[^(]+)\((?<line>\d+)\)/,
  ),
];
