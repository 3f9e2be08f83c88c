import { fileName, readLocation } from "../paths";
import { isSharedCode } from "./assertion";
import { RANK, steady, type Rule } from "./format";

export const unreachableRules: Rule[] = [
  {
    markers: ["UNREACHABLE executed"],
    pattern: /(?<!["'])UNREACHABLE executed(?: at ?([^!]*))?(?:!|$)/,
    read(match, { lines, at, text }) {
      const location = readLocation(match[1] || (lines[at + 1]?.text.replace(/!$/, "") ?? ""));
      // The reason, if the code gives one, is printed on the line before.
      const before = lines[at - 1];
      const isAdjacent = before && (lines[at]?.number ?? 0) - before.number <= 1;
      const reason = text.slice(0, match.index).trim() || (isAdjacent ? before.text : "");
      return {
        kind: "unreachable",
        rank: RANK.report,
        message: reason ? `UNREACHABLE executed: ${reason}` : "UNREACHABLE executed",
        ...location,
        start: reason && !match.index ? at - 1 : at,
        identity: [fileName(location?.file ?? ""), steady(reason)],
        reporter: "",
        within: !location || !reason || isSharedCode(location.file) ? "caller" : undefined,
      };
    },
  },
];
