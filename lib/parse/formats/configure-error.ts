import { fileName, readLocation } from "../paths";
import { endOfRun, joinLines, type Line } from "../scan/line";
import { RANK, steady, type Finding, type Rule } from "./format";

const MAX_MESSAGE_LINES = 12;
const AFTER_MESSAGE = /^(?:Call Stack |CMake (?:Error|Warning|Deprecation)|-- )/;

function configureError(message: string, place = ""): Finding {
  const location = readLocation(place);
  const identity = [fileName(location?.file ?? ""), steady(message).slice(0, 120)];
  return { kind: "configure-error", rank: RANK.diagnostic, message, ...location, identity };
}

/** CMake indents its message, which may quote a compiler. Pasting can lose the indentation. */
function endOfMessage(lines: Line[], at: number): number {
  const margin = lines[at]?.indent ?? 0;
  const isIndented = (lines[at + 1]?.indent ?? 0) > margin;
  return endOfRun(lines, at + 1, ({ text, indent }) =>
    isIndented ? text === "" || indent > margin : text !== "" && !AFTER_MESSAGE.test(text),
  );
}

export const configureErrorRules: Rule[] = [
  {
    markers: ["CMake Error"],
    pattern: /^CMake Error(?: \(dev\))?(?: (?:at|in) (.+?)(?: \(\w+\))?:$|: (.*))/,
    read([, place, inline], { lines, at }) {
      const end = inline ? at + 1 : endOfMessage(lines, at);
      const message = inline ?? joinLines(lines.slice(at + 1, Math.min(end, at + 1 + MAX_MESSAGE_LINES)));
      return { ...configureError(message || "CMake Error", place), end, relays: true };
    },
  },
  {
    // What a warning quotes is no failure.
    markers: ["CMake Warning"],
    pattern: /^CMake Warning.*:$/,
    read: ([message], { lines, at }) => ({
      ...configureError(message),
      rank: RANK.aside,
      end: endOfMessage(lines, at),
    }),
  },
  {
    markers: ["error: ", "No rule to make", ": fatal: "],
    pattern:
      /^(?:(?:ninja|configure): error: |g?make(?:\[\d+\])?: \*\*\* (?=No rule to make)|(?:llvm-)?lit(?:\.py)?: (\S+): fatal: )(.*)/,
    read([, place, message = ""]) {
      const finding = configureError(message, place);
      return message.startsWith("rebuilding ") ? { ...finding, rank: RANK.hint } : finding;
    },
  },
];
