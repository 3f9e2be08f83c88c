import { textAt } from "../scan/line";
import { RANK, steady, type Finding, type Rule } from "./format";

const RUNTIME = String.raw`"?(?:[Ll]ibomptarget|omptarget|PluginInterface|CUDA|AMDGPU|HSA|LEVEL_ZERO|OFFLOAD|(?:TARGET|Target) \w+ RTL)"?`;
const REPORT = new RegExp(String.raw`^(?:\S+:\d+: )?${RUNTIME} (?:fatal )?(error|ERROR|message)(?: \d+)?: (.*)`);
const ADVICE = /^(?:Consult https?:|Run with |Source location information|Use LIBOMPTARGET|Visit https?:)/;
const MAX_LINES_TO_ERROR = 60;

function offload(message: string, reason: string): Finding {
  const general = reason.replace(/__omp_offloading_\w+| \(agent .*|node-\d+/gi, "");
  return { kind: "offload", rank: RANK.report, message, identity: [steady(general)], follows: true };
}

export const offloadRules: Rule[] = [
  {
    markers: ["error: ", "fatal error", "ERROR: ", "target message: "],
    pattern: REPORT,
    read([, severity, reason = ""], { lines, at, text }) {
      if (ADVICE.test(reason)) return null;
      if (severity === "message") {
        const after = lines.slice(at + 1, at + MAX_LINES_TO_ERROR);
        const endsBadly = after.some((line) => /error/i.test(REPORT.exec(line.text)?.[1] ?? ""));
        if (!endsBadly && !/not allowed|does not exist/.test(reason))
          return { ...offload(text, reason), rank: RANK.hint };
      }
      // CUDA's plugin says what it was doing, and then why that failed.
      const why = /^CUDA error(?: is)?: (.*)/.exec(textAt(lines, at + 1))?.[1];
      if (why && reason.startsWith("Error ")) return { ...offload(`${text} ${why}`, why), end: at + 2 };
      // These say only that something failed, which is true of unrelated bugs.
      const isVague =
        /^(?:failure of target construct|Memory access fault|Call to \w+ failed)|illegal memory access/.test(reason);
      return { ...offload(text, reason), within: isVague ? "test" : undefined };
    },
  },
  {
    markers: ["Memory access fault", "HSA_STATUS_ERROR"],
    pattern: /^Memory access fault by GPU.*|(?<=aborting with error ?: )HSA_STATUS_ERROR.*/,
    read: ([reason]) => ({ ...offload(reason, reason), within: "test" }),
  },
];
