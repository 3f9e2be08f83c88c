import { fileName, readLocation } from "../paths";
import { textAt } from "../scan/line";
import { RANK, steady, type Finding, type Place, type Rule } from "./format";

/** Common errors as clang, gcc and MSVC word them, so that one mistake has one signature. */
const SAME_MISTAKE: [string, RegExp][] = [
  ["no member", /no (?:member|type|template) named '([^']+)'|'([^']+)':? is not a member of/],
  [
    "undeclared",
    /undeclared (?:identifier|function) '([^']+)'|(?:unknown type name|implicit declaration of function) '([^']+)'|'([^']+)'(?: was not declared| has not been declared| does not name a type|:? undeclared|: identifier not found)/,
  ],
  ["no header", /'([^']+)' file not found|open include file: '([^']+)'|^(\S+): No such file/],
  ["unused", /unused (?:variable|function|parameter) '([^']+)'|'([^']+)'(?: defined but not used|: unreferenced)/],
];
const TRANSLATION_UNIT = /\.(?:[cmf]|cc|cpp|cxx|cu|mm|f90)$/i;
const COMPILER = String.raw`(?:\S*[\\/])?(?:[\w.]+-){0,4}(?:clang(?:\+\+|-cl)?|flang(?:-new)?|gcc|[gc]\+\+|cc|cc1(?:plus)?|gfortran|nvcc|ptxas|tblgen)(?:-[\d.]+)?(?:\.exe)?`;

function mistakeIn(message: string): string {
  const plain = message
    .slice(0, 1000)
    .replace(/[‘’]/g, "'")
    .replace(/^[A-Z]\d+: | \[-[Wf][^\]]{0,100}\]$| \[[^\]]{1,300}proj\]$/g, "");
  for (const [mistake, wordings] of SAME_MISTAKE) {
    const name = wordings.exec(plain)?.slice(1).find(Boolean);
    if (name) return `${mistake} ${name}`;
  }
  return steady(plain.replace(/ [({]aka '[^']*'[)}]/g, ""));
}

function compileError(message: string, place = ""): Finding {
  const location = readLocation(place);
  const file = location?.file ?? "";
  return {
    kind: "compile-error",
    rank: RANK.diagnostic,
    message,
    ...location,
    identity: [fileName(file), mistakeIn(message)],
    unit: TRANSLATION_UNIT.test(file) ? file : undefined,
  };
}

function readLocated({ index, 1: code, 2: text = "" }: RegExpExecArray, place: Place): Finding | null {
  const message = code ? `${code}: ${text}` : text;
  const finding = compileError(message, place.text.slice(0, index).trimEnd());
  // A debugger's expression is no file, and a warning may quote an error.
  if (
    !finding.file ||
    finding.file.startsWith("<user expression") ||
    /: (?:warning|note|remark): /.test(place.text.slice(0, index + 2))
  )
    return null;
  if (code !== "C2220") return finding;
  // MSVC says only that the next warning counts as an error.
  const warning = /: warning (C\d+: .*)/.exec(place.lines[place.at + 1]?.text ?? "")?.[1];
  return warning
    ? { ...finding, message: `${message} ${warning}`, identity: compileError(warning, `${finding.file}:1`).identity }
    : finding;
}

export const compileErrorRules: Rule[] = [
  {
    markers: ["error: ", "error C", "Error: "],
    pattern: /(?<=[\d)]) ?: (?:fatal )?[eE]rror(?: (C\d+))?: (.*)/,
    read: readLocated,
  },
  {
    markers: ["error: "],
    pattern: new RegExp(String.raw`^${COMPILER}: (?:fatal )?error: (.*)`),
    read([, message = ""]) {
      const isEcho = /command failed|^unable to execute command/.test(message);
      if (!isEcho) return compileError(message);
      const kind = message.includes("linker") ? "link-error" : "compile-error";
      return { kind, rank: RANK.hint, message, identity: [steady(message)], within: "test", recognised: false };
    },
  },
  {
    // Sphinx, which builds the documentation.
    markers: ["treated as error"],
    pattern: /^Warning, treated as error:$/,
    read(_, { lines, at }) {
      const [, place, message] = /^(.+?:\d+): ?(.*)/.exec(textAt(lines, at + 1)) ?? [];
      return { ...compileError(message ?? textAt(lines, at + 1), place), end: at + 2 };
    },
  },
  {
    markers: ["error D", "error C"],
    pattern: /^(?:cl|c1|c1xx) ?: (?:Command line|fatal) error ([CD]\d+ ?: .*)/,
    read: ([, message = ""]) => compileError(message),
  },
];
