import { fileName, lineNumber, readLocation, repositoryPath } from "../paths";
import { endOfRun, textAt } from "../scan/line";
import { RANK, steady, type Rule } from "./format";

const ENTRY =
  /^(?:File (?<file>.+?) )?Line (?<line>\d+|\*)(?: \(directive at .+?:\d+\))?(?: '[^']*')?: (?<text>.*)|^\(frontend\): (?<frontend>.*)/;

export const verifyRules: Rule[] = [
  {
    // clang -verify
    markers: ["error: "],
    pattern:
      /error: ((?:'[\w-]+' diagnostics|diagnostics with '\w+' severity) (seen but not expected|expected but not seen)):?/,
    read([, headline = "", direction = ""], { lines, at }) {
      const { file, line, text, frontend } = ENTRY.exec(textAt(lines, at + 1))?.groups ?? {};
      const diagnostic = text ?? frontend ?? "";
      const isLocated = file !== undefined && file !== "*";
      return {
        kind: "verify",
        rank: RANK.diagnostic,
        message: diagnostic ? `${headline}: ${diagnostic}` : headline,
        file: isLocated ? repositoryPath(file) : null,
        line: line === "*" ? null : lineNumber(line),
        end: endOfRun(lines, at + 1, (entry) => ENTRY.test(entry.text)),
        identity: [fileName(file ?? ""), direction, steady(diagnostic)],
        within: isLocated ? undefined : "test",
      };
    },
  },
  {
    markers: ["error: "],
    pattern: /error: (no expected directives found.*)/,
    read: ([, message = ""]) => ({
      kind: "verify",
      rank: RANK.diagnostic,
      message,
      identity: ["no directives"],
      within: "test",
    }),
  },
  {
    // MLIR's -verify-diagnostics
    markers: ["error: "],
    pattern:
      /: error: (unexpected (?:error|warning|note|remark): .*|expected (?:error|warning|note|remark) ".*|'\w+' diagnostic emitted when expecting.*)/,
    read({ index, 1: message = "" }, { text }) {
      const place = text.slice(0, index);
      // With -split-input-file, the line counts from the start of the part.
      const [, file, first, offset] = /^within split at (.+):(\d+) offset :(\d+):\d+$/.exec(place) ?? [];
      const location = readLocation(file ? `${file}:${Number(first) + Number(offset) - 1}` : place);
      return {
        kind: "verify",
        rank: RANK.diagnostic,
        message,
        ...location,
        identity: [fileName(location?.file ?? ""), steady(message)],
      };
    },
  },
];
