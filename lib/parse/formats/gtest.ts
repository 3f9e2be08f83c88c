import { fileName, readLocation } from "../paths";
import { endOfRun, joinLines } from "../scan/line";
import { RANK, steady, type Finding, type Place, type Rule } from "./format";

const MAX_MESSAGE_LINES = 8;
const NOT_ITS_TEXT =
  /^(?:\[ {0,7}(?:RUN|OK|FAILED|=+|-+) {0,6}\]|--$|Stack trace:|PLEASE submit|==\d+==)|: (?:Failure|FAILURE)$/;
/** How googletest's own messages begin. On Windows nothing else tells them from a compiler's. */
const OPENING = String.raw`Expected(?: equality|:| )|Value of: |Failed$|Death test: |(?:Unexpected|Uninteresting) mock|Actual function call|The difference between|(?:SEH|C\+\+|Unknown C\+\+) exception`;

function expectation(place: string, opening: string, { lines, at }: Place): Finding {
  const location = readLocation(place);
  const end = endOfRun(lines, at + 1, ({ text }) => text !== "" && !NOT_ITS_TEXT.test(text), MAX_MESSAGE_LINES);
  const said = [opening, ...lines.slice(at + 1, end).map(({ text }) => text)].filter(Boolean);
  // What was compared is the same on every bot; the values need not be.
  const compared = said.filter((text) => !/^(?:Which is|Actual)/.test(text)).slice(0, 2);
  return {
    kind: "gtest",
    rank: RANK.report,
    message: `${opening} ${joinLines(lines.slice(at + 1, end))}`.trim() || "Failure",
    ...location,
    end,
    identity: [fileName(location?.file ?? ""), steady(compared.join(" ").replace(/, actual: .*/, ""))],
    within: "test",
  };
}

export const gtestRules: Rule[] = [
  {
    // llvm-libc's tests imitate googletest in capitals.
    markers: [": Failure", ": FAILURE"],
    pattern: /^(.+:\d+|unknown file): (?:Failure|FAILURE)$/,
    read: ([, place = ""], where) => expectation(place, "", where),
  },
  {
    markers: ["error: "],
    pattern: new RegExp(
      String.raw`^(.+\(\d+\)|unknown file): error: ((?:${OPENING}|(?<=[tT]ests?\.c(?:pp|c)\(\d+\): error: )).*)`,
    ),
    read: ([, place = "", opening = ""], where) => expectation(place, opening, where),
  },
];
