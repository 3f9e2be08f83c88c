import type { FailureKind, Stack } from "../failure";
import { fileName, readLocation } from "../paths";
import { isNumberedFrame, textAt, toLine } from "../scan/line";
import { looksLikeFrame } from "../stack/frames";
import { portableName } from "../stack/names";
import { firstOfComponent, readFrames } from "../stack/stack";
import { RANK, steady, type Place, type Rule } from "./format";

const KINDS: Record<string, FailureKind> = {
  Address: "asan",
  HWAddress: "hwasan",
  Leak: "lsan",
  Memory: "msan",
  Thread: "tsan",
  UndefinedBehavior: "ubsan",
};

const HEADLINE =
  /(?:^|==|\s)(?:ERROR|WARNING): ?((Address|HWAddress|Leak|Memory|Thread|UndefinedBehavior)Sanitizer:? (.*))/;
const RUNTIME_ERROR = /(?<=[\d)>]): runtime error: (.*)/;
const NEXT_REPORT = /^(?:PLEASE submit|Stack dump|FileCheck error|==> )|: error: /;
const MAX_STACKS = 8;
const MAX_LINES_BETWEEN_STACKS = 14;

/** Each stack is titled by the line before it. */
function readStacks({ lines, at, text: headline, isBrief }: Place): { stacks: Stack[]; end: number } {
  const stacks: Stack[] = [];
  const wanted = isBrief ? (headline.includes("data race") ? 2 : 1) : MAX_STACKS;
  let end = at + 1;
  for (let index = end; index < lines.length && index - end <= MAX_LINES_BETWEEN_STACKS; index++) {
    const text = textAt(lines, index);
    if (text.startsWith("SUMMARY: ")) return { stacks, end: index + 1 };
    if (stacks.length >= wanted && isNumberedFrame(text)) {
      end = index + 1;
    } else if (looksLikeFrame(text)) {
      const title = index === at + 1 ? "" : textAt(lines, index - 1).replace(/^==\d+==|:$/g, "");
      const stack = readFrames(lines, index, { inSanitizer: true, isBrief });
      if (stacks.length < wanted) stacks.push({ title: title.slice(0, 200) || "Stack", frames: stack.frames });
      end = Math.max(stack.end, index + 1);
      index = end - 1;
    } else if (HEADLINE.test(text) || RUNTIME_ERROR.test(text) || NEXT_REPORT.test(text)) break;
  }
  return { stacks, end };
}

/** `heap-use-after-free`, `data race`, `attempting double-free`: the words before the particulars. */
const faultIn = (description: string): string => steady(description.split(/ (?:on|at|in|of) |:| \(/)[0] ?? "");

const componentOf = (stack: Stack): string => portableName(firstOfComponent(stack)?.function ?? "");

export const sanitizerRules: Rule[] = [
  {
    markers: ["Sanitizer"],
    pattern: HEADLINE,
    read([, headline = "", tool = "", description = ""], place) {
      const kind = KINDS[tool];
      // Only two of them call a fault a warning.
      const isWarning =
        place.text.includes("WARNING") &&
        ((kind !== "msan" && kind !== "tsan") || /^(?:failed|memory layout|unexpected)/.test(description));
      if (!kind || isWarning) return null;
      const { stacks, end } = readStacks(place);
      const fault = faultIn(description);
      // Either access of a race may be reported first.
      const racers = fault === "data race" ? stacks.slice(0, 2).map(componentOf).filter(Boolean).sort() : [];
      return {
        kind,
        rank: RANK.report,
        message: headline.replace(/ at pc .*| \(p(?:c |id=).*/, ""),
        stacks,
        end,
        identity: [fault, ...racers],
        within: racers.length ? undefined : "caller",
        // These catch the signal that ends a program after another report.
        follows: kind === "ubsan" || /^(?:ABRT|ILL|TRAP)/.test(fault),
      };
    },
  },
  {
    markers: ["runtime error"],
    pattern: RUNTIME_ERROR,
    read({ index, 1: description = "" }, place) {
      const location = readLocation(place.text.slice(0, index));
      const { stacks, end } = readStacks(place);
      // Types are spelled by platform.
      const fault = steady(description.replace(/ \(aka '[^']*'\)/g, "").replace(/'[^']*'|-?\b\d[\w.+]*/g, "_"));
      return {
        kind: "ubsan",
        rank: RANK.report,
        message: `runtime error: ${description}`,
        ...location,
        stacks,
        end,
        identity: [fileName(location?.file ?? ""), fault],
        within: stacks.length ? "caller" : undefined,
      };
    },
  },
  {
    // All that is left of a report whose start was cut off.
    markers: ["Sanitizer"],
    pattern: /^SUMMARY: (\w+)Sanitizer: (.*)/,
    read([, tool = "", description = ""], { text }) {
      const isLeak = description.includes(" leaked in ");
      const kind = isLeak ? "lsan" : KINDS[tool];
      const [, fault = description, place = "", name] = /^(data race|\S+) (\S+)(?: in (.*))?/.exec(description) ?? [];
      if (!kind) return null;
      const { frames } = readFrames([toLine(`#0 0x1 in ${name} ${place}`, 0, false)], 0, { inSanitizer: true });
      return {
        kind,
        rank: RANK.crashDump,
        message: text.slice("SUMMARY: ".length),
        ...readLocation(place),
        stacks: name ? [{ title: "Summary", frames }] : [],
        identity: [isLeak ? "detected memory leaks" : fault],
        within: "caller",
        follows: true,
      };
    },
  },
];
