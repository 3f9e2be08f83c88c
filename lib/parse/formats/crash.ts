import { readLocation } from "../paths";
import { textAt } from "../scan/line";
import { looksLikeFrame } from "../stack/frames";
import { readFrames } from "../stack/stack";
import { RANK, steady, type Finding, type Place, type Rule } from "./format";

const DUMP_LINE = /^(?:PLEASE submit a bug report|Stack dump|Exception Code: |\d+\.\s)/;
const RUNNING_PASS = /^\d+\.\s+Running pass (?:'([^']+)'|"([^"]+)"|(\S+))/;
const DEBUGGER_STOP =
  /(?:received|terminated with) signal SIG(?!INT|TRAP)|stop reason = (?:signal SIG(?!STOP)|EXC_|hit program assert)/;
/** Wrapped arguments, or the source that a debugger shows, may stand between the parts of a dump. */
const MAX_STRAY_LINES = 12;

/** The message of a dump that does not say which signal it is for. */
export const UNKNOWN_DEATH = "Crashed";

const crash = (message: string, rank: Finding["rank"]): Finding => ({
  kind: "crash",
  rank,
  message,
  identity: [],
  within: "caller",
  follows: true,
});

/** LLVM's handler prints what it was doing and a backtrace, in either order. People often paste only one. */
function readDump({ lines, at, isBrief }: Place, finding: Finding): Finding {
  let end = at + 1;
  for (let index = at; index < lines.length && index - end <= MAX_STRAY_LINES; index++) {
    const text = textAt(lines, index);
    if (looksLikeFrame(text)) {
      // A debugger shows the top frame where it stops, and again in the backtrace.
      if ((finding.stacks?.[0]?.frames.length ?? 0) > 1) break;
      const stack = readFrames(lines, index, { isBrief });
      finding.stacks = [{ title: "Stack", frames: stack.frames }];
      end = Math.max(stack.end, index + 1);
      index = end - 1;
    } else if (DUMP_LINE.test(text)) {
      const programArguments = /^0\.\s+Program arguments: (.*)/.exec(text)?.[1];
      if (index > at && (text.startsWith("PLEASE") || (programArguments && finding.programArguments))) break;
      finding.programArguments ??= programArguments;
      finding.runningPass = RUNNING_PASS.exec(text)?.slice(1).find(Boolean) ?? finding.runningPass;
      if (text.startsWith("Exception Code: ")) finding.message = text;
      end = index + 1;
    } else if (index > at && /error: |ERROR: |Assertion|Sanitizer|UNREACHABLE/.test(text)) break;
  }
  return { ...finding, end };
}

/** Signals of faults. Those sent from outside, such as SIGPIPE and SIGTERM, are no crash. */
const FAULTS = new Map([
  [4, "Illegal instruction"],
  [5, "Trace/breakpoint trap"],
  [6, "Aborted"],
  [7, "Bus error"],
  [8, "Floating point exception"],
  [10, "Bus error"],
  [11, "Segmentation fault"],
]);

function deathByStatus(status: number): string | undefined {
  const unsigned = status >>> 0;
  const isException = unsigned === 0x80000003 || unsigned >>> 16 === 0xc000;
  return isException
    ? `Exception Code: 0x${unsigned.toString(16).toUpperCase()}`
    : FAULTS.get(status < 0 ? -status : status - 128);
}

const SIGNAL_NAME = String.raw`Segmentation fault|Aborted|(?:IOT/)?Abort trap|Bus error|Illegal instruction|Floating point exception|Trace/(?:breakpoint|BPT) trap`;

export const crashRules: Rule[] = [
  {
    markers: ["PLEASE submit", "Stack dump", "Program arguments: ", "Exception Code: ", "PrintStackTrace"],
    pattern:
      /^(?:PLEASE submit a bug report|Stack dump(?::$| without)|0\.\s+Program arguments: |Exception Code: 0x|(?:#?\d|\/).*PrintStackTrace)/,
    read: (_, place) => readDump(place, crash(UNKNOWN_DEATH, RANK.crashDump)),
  },
  {
    markers: [" signal SIG", "stop reason = "],
    pattern: DEBUGGER_STOP,
    read: ({ index }, place) => readDump(place, crash(place.text.slice(index), RANK.backtrace)),
  },
  {
    // A stack without the lines that introduce it.
    markers: [" 0x0000", "#1  0x0", "frame #", "() + 0x", "0) + 0x"],
    pattern:
      /^(?:#\d+ {1,2}0x[\da-f]{8,16} |(?:\* )?frame #\d+: |\d+ +\S+ +0x[\da-f]{16} .* \+ \d+$|0x[\dA-F]{8,16}(?:,| \(0x))/,
    read(_, place) {
      // gdb gives no address for the top frame.
      const start = /^#0 /.test(textAt(place.lines, place.at - 1)) ? place.at - 1 : place.at;
      const rank = /^(?:#\d+ 0x\w+ (?!in )|\d)/.test(place.text) ? RANK.signal : RANK.backtrace;
      return looksLikeFrame(place.text)
        ? { ...readDump({ ...place, at: start }, crash(UNKNOWN_DEATH, rank)), start }
        : null;
    },
  },
  {
    markers: ["internal compiler error", "error C1001"],
    pattern: /: (?:fatal error C1001: |(?=internal compiler error: ))(.*)/,
    read: ({ index, 1: message = "" }, { text }) => ({
      ...crash(message, RANK.report),
      ...readLocation(text.slice(0, index)),
      identity: [steady(message)],
    }),
  },
  {
    markers: [
      "terminate called",
      "terminating due",
      "terminating with",
      "Fatal Python",
      "stack smashing",
      "double free",
      "free(): ",
      "malloc(): ",
    ],
    pattern:
      /^(?:terminate called |libc\+\+abi(?:\.dylib)?: terminating |Fatal Python error: |\*\*\* stack smashing|double free or |(?:free|malloc)\(\): )/,
    read(_, { lines, at, text }) {
      const message = textAt(lines, at + 1).startsWith("what():") ? `${text} ${textAt(lines, at + 1)}` : text;
      return { ...crash(message, RANK.crashDump), identity: [steady(message)] };
    },
  },
  {
    markers: [
      "Segmentation fault",
      "Aborted",
      "Abort trap",
      "Bus error",
      "Illegal instruction",
      "point exception",
      "Trace/b",
      "Trace/B",
    ],
    pattern: new RegExp(
      String.raw`(?:^|: line \d+: +\d+ |^\d+ |sh: \d+: |unable to execute command: |\*\*\* \[[^\]]{1,500}\] |terminated with signal \d+ \[)(${SIGNAL_NAME})(?=$|: \d| +\(core| {2}|\]| [./])`,
    ),
    read: ([, name = ""]) => crash(name, RANK.signal),
  },
  {
    markers: ["error: "],
    pattern: /^\S+ error: \S+ (?:frontend )?command failed (?:due to signal|with exit code (\d+))/,
    read([, status], { text }) {
      const death = status ? deathByStatus(Number(status)) : text;
      return death ? crash(death, RANK.signal) : null;
    },
  },
  {
    markers: ["dumped core"],
    pattern: /^timeout: (the monitored command dumped core)/,
    read: ([, message = ""]) => crash(message, RANK.signal),
  },
  {
    markers: ["Exit Code: ", "error: ", "exit: -1", "exit: -6", "exit: -4", "exit: -7", "exit: -8"],
    pattern: /^(?:Exit Code|exit|(?:# )?error: command failed with exit status): (-?\d{1,10}|0x[\da-fA-F]{8})$/,
    read([, status]) {
      const death = deathByStatus(Number(status));
      return death ? crash(death, RANK.signal) : null;
    },
  },
];
