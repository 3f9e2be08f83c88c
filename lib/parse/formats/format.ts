import type { Failure, FailureKind } from "../failure";
import type { Line } from "../scan/line";

/** Of the findings in one test or command, the cause is the first of the lowest rank. */
export const RANK = {
  /** The machine failed, whatever the tools made of it. */
  machine: 0,
  /** A program said why it stopped. */
  report: 1,
  crashDump: 2,
  /** Only the shell or the driver says that a program died. */
  signal: 3,
  diagnostic: 4,
  /** A debugger's backtrace, which in a test is more often the expected output than the fault. */
  backtrace: 5,
  /** An error in no known format. It explains a failure, but does not prove one. */
  hint: 6,
  /** What follows from an earlier fault, and counts only if there is none. */
  echo: 7,
  /** Read only so that its lines are not mistaken for something else. */
  aside: 8,
} as const;

type Details = Pick<Failure, "file" | "line" | "stacks" | "mismatch" | "programArguments" | "runningPass" | "test">;

/** Something that a tool reported. */
export interface Finding extends Partial<Details> {
  kind: FailureKind;
  rank: (typeof RANK)[keyof typeof RANK];
  message: string;
  /** The indexes of its first line and of the line after its last, where it is more than the line that matched. */
  start?: number;
  end?: number;
  /** What stays the same wherever this bug shows. */
  identity: string[];
  /** What else it takes to tell two bugs apart: the code that got here, or the test. */
  within?: "caller" | "test";
  /** The function that made the report, which is not its own caller. */
  reporter?: string;
  /** Findings of one kind with different units come from different commands. */
  unit?: string;
  /** It belongs to the report before it, if there is one. */
  follows?: boolean;
  /** Its message may pass on a fault of the machine, which is then the cause. */
  relays?: boolean;
  /** Output of another program that it quotes. */
  quoted?: Line[];
  recognised?: boolean;
}

export interface Place {
  lines: Line[];
  /** The index of the line that matched. */
  at: number;
  text: string;
  /** Only the top of a stack is wanted. */
  isBrief: boolean;
}

/** One way in which a tool words a failure. */
export interface Rule {
  /** Every line that matches holds one of these, unbroken by colour codes. The scanner looks for nothing else. */
  markers: string[];
  pattern: RegExp;
  read: (match: RegExpExecArray, place: Place) => Finding | null;
}

/** A message without what differs between runs: folders, addresses, temporary names, counts and styles of quotes. */
export function steady(message: string): string {
  return message
    .slice(0, 500)
    .replace(/[‘’`"]/g, "'")
    .replace(/(?<![^\s'(=])[^\s'(=]*[\\/]/g, "")
    .replace(/-[\da-f]{6,8}(?=\.\w)|\.exe\b/g, "")
    .replace(/\b(?:0x[\da-f]+|\d+)\b|\B-\d+\b/gi, "N")
    .replace(/\s+/g, " ")
    .trim();
}

/** The source of a regular expression that matches just this text. */
export const literal = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");
