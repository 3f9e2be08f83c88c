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
  /^Assertion failed: (?<condition>.*), file (?<file>[^,]+), line (?<line>\d+)(?:, (?<name>.*))?/,
  /^Assertion failed: (?<condition>.*) \((?<file>[^\s()]+): (?<name>[^\s:]+): (?<line>\d+)\)/,
];

function readAssertionFailed(_: RegExpExecArray, place: Place): Finding | null {
  for (const wording of WORDINGS) {
    const whole = unwrapped(place, wording);
    if (!whole) continue;
    const { condition = "", file, line, name } = whole.match.groups ?? {};
    return { ...assertion(condition, at(file, line), name), message: `Assertion failed: ${condition}`, end: whole.end };
  }
  const condition = /^Assertion failed: (.+)/.exec(place.text)?.[1];
  return condition ? { ...assertion(condition, null), message: place.text } : null;
}

/** A check whose message is best left in its own words. */
function worded(markers: string[], pattern: RegExp): Rule {
  return {
    markers,
    pattern,
    read: ({ groups: { condition = "", file, line, message } = {} }, { text }) => ({
      ...assertion(condition, at(file?.slice(file.lastIndexOf(": ") + 1), line)),
      message: message ?? text,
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
  // The hardened modes of libc++, and Android's C library.
  worded(
    [": assertion ", "Hardening assertion"],
    /^(?<file>.+?):(?<line>\d+): (?:libc\+\+ Hardening |[^:]+: (?<!error: |note: |warning: ))?(?<message>assertion (?<condition>.+) failed.*)/,
  ),
  // The OpenMP runtime, the sanitizers' own checks, and flang.
  worded(["Assertion failure"], /^Assertion failure at (?<file>[^(]+)\((?<line>\d+)\): (?<condition>.*)/),
  worded(["CHECK failed"], /^(?:==\d+==)?\w+:? CHECK failed: (?<file>\S+):(?<line>\d+) "(?<condition>[^"]*)"/),
  worded(
    ["fatal internal"],
    /^fatal internal error: CHECK\((?<condition>.*)\) failed at (?<file>[^(]+)\((?<line>\d+)\)/,
  ),
];
