import type { Line } from "../scan/line";
import { RANK, steady, type Finding, type Place, type Rule } from "./format";

const VERIFIER_VERDICT = /^(?:Found \d+ machine code errors|Broken (?:module|function) found)/;
const BAD_MACHINE_CODE = /^\*\*\* Bad machine code: (.*) \*\*\*$/;
const MAX_VERIFIER_LINES = 200;

/** A verifier's verdict is the same for every bug. Its complaint comes first, and the IR verifier's is not indented. */
function complaintBefore(lines: Line[], at: number): number {
  const from = Math.max(at - MAX_VERIFIER_LINES, 0);
  const before = lines.slice(from, at);
  const machine = before.findIndex(({ text }) => BAD_MACHINE_CODE.test(text));
  const index = machine >= 0 ? machine : before.findLastIndex(({ text }) => /^[A-Z][\w'-]* [a-z'].*[^:]$/.test(text));
  return index < 0 ? -1 : from + index;
}

/** The node's type and operation, without its name, its operands or their addresses. */
function unselectable(reason: string): string | undefined {
  return /^Cannot select: (?:0x[\da-f]+|t\d+): (\S+ = [\w:]+)/i.exec(reason)?.[1];
}

function fatalError(message: string, reason: string, { lines, at }: Place): Finding {
  const finding: Finding = {
    kind: "fatal-error",
    rank: RANK.report,
    message,
    identity: [],
    follows: reason === "aborting",
  };
  // The next program in the pipe has failed first.
  if (reason.endsWith("Broken pipe")) return { ...finding, rank: RANK.echo, identity: [reason], within: "test" };
  const start = VERIFIER_VERDICT.test(reason) ? complaintBefore(lines, at) : -1;
  const complaint = lines[start]?.text.replace(BAD_MACHINE_CODE, "Bad machine code: $1");
  if (complaint) return { ...finding, start, message: `${message} ${complaint}`, identity: [steady(complaint)] };
  const general = steady(reason.replace(/ \(in function: .*|%(?!llvm\.)[\w.]+|(?<=function:? )['"@]\S+/g, ""));
  return {
    ...finding,
    identity: [unselectable(reason) ?? general],
    within: VERIFIER_VERDICT.test(reason) ? "test" : undefined,
  };
}

export const fatalErrorRules: Rule[] = [
  {
    markers: ["LLVM ERROR", "error: "],
    pattern:
      /(?<!["'])(?:LLVM ERROR|error in backend|fatal internal error|fatal Fortran runtime error(?:\([^)]{0,500}\))?): ?(.*)/,
    read: ([message, reason = ""], place) => fatalError(message, reason, place),
  },
  {
    // flang stops like this at a feature that it lacks.
    markers: ["not yet implemented"],
    pattern: /^(?:\S+ )?error: .*?(not yet implemented: .*)/,
    read: ([, message = ""], place) => fatalError(message, message, place),
  },
];
