import { lineNumber, repositoryPath } from "../paths";
import { endOfRun, textAt } from "../scan/line";
import { RANK, steady, type Rule } from "./format";

const FRAME = /^File "([^"]+)", line (\d+)/;
const EXCEPTION = /^[\w.]*(?:Error|Exception|Exit|Interrupt|Expired|Failure)(?::|$)/;
const MAX_TRACEBACK_LINES = 300;

/** lldb's API tests, and any script that dies. Scripts that drive a build die of its failure, so this is only a hint. */
export const pythonRules: Rule[] = [
  {
    markers: ["Traceback (most"],
    pattern: /^Traceback \(most recent call last\):$/,
    read(_, { lines, at }) {
      const last = endOfRun(lines, at + 1, ({ text }) => text !== "" && !EXCEPTION.test(text), MAX_TRACEBACK_LINES);
      const message = textAt(lines, last) || textAt(lines, last - 1);
      const frames = lines.slice(at, last).flatMap(({ text }) => (FRAME.test(text) ? [FRAME.exec(text)] : []));
      const [, file, line] =
        frames.findLast((frame) => /[\\/][Tt]est\w*\.py$/.test(frame?.[1] ?? "")) ?? frames.at(-1) ?? [];
      const isUnitTest = /^-{20,}$/.test(textAt(lines, at - 1));
      return {
        kind: "test-failure",
        rank: isUnitTest && !message.includes("BuildError") ? RANK.diagnostic : RANK.hint,
        message,
        file: file ? repositoryPath(file) : null,
        line: lineNumber(line),
        end: Math.min(last + 1, lines.length),
        identity: [steady(message).slice(0, 80)],
        within: "test",
        relays: true,
      };
    },
  },
];
