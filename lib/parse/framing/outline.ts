import type { Line } from "../scan/line";

/** A stretch of a log that one test or one command printed, or that lies between those. */
export interface Section {
  /** `lit` and `test` belong to one test, `command` to a failed build command. What `passed` printed does not count. */
  frame: "lit" | "test" | "command" | "loose" | "passed";
  test?: string;
  /** lit's result code, or FAIL. Without one, only a finding shows that something failed here. */
  status?: string;
  target?: string;
  command?: string;
  /** It follows one of ninja's progress lines. */
  afterProgress?: boolean;
  /** ninja went on without saying that the command failed. */
  succeeded?: boolean;
  first: number;
  last: number;
  lines: Line[];
  /** The characters in `lines`. */
  size: number;
}

export type Opening = Omit<Section, "first" | "last" | "lines" | "size">;

function sectionFrom({ frame, test, status, target, command, afterProgress }: Opening, first: number): Section {
  return {
    frame,
    test,
    status,
    target,
    command,
    afterProgress,
    succeeded: false,
    first,
    last: first,
    lines: [],
    size: 0,
  };
}

export interface OutlineListener {
  section: (section: Section) => void;
  /** A summary names a test that failed. */
  listed: (test: string, status: string, line: Line) => void;
}

/** What the lines read so far say about where the next one belongs, and about the run as a whole. */
export class Outline {
  section = sectionFrom({ frame: "loose" }, 1);
  /** The last line that was not blank. */
  previous = "";
  /** The result code of the summary group that is being listed. */
  listing: string | null = null;
  /** The first line to say that the step failed. */
  failure: Line | null = null;
  exitedWell = false;
  openRuns = 0;
  finishedRuns = 0;

  constructor(readonly listener: OutlineListener) {}

  open(opening: Opening, { number }: Line): void {
    this.listener.section(this.section);
    this.section = sectionFrom(opening, number);
  }

  /** Ends the section before this line. */
  close(line: Line): void {
    this.open({ frame: "loose" }, line);
  }

  /** Ends the section with this line. */
  closeWith(line: Line): void {
    this.section.last = line.number;
    this.close(line);
  }

  finishRun(): void {
    this.openRuns = Math.max(this.openRuns - 1, 0);
    this.finishedRuns++;
  }
}

/** A line that begins or ends something. */
export interface Cue {
  /** As for a rule. Without any, the cue is seen only near other lines of interest. */
  markers: string[];
  pattern: RegExp;
  /** It counts inside a lit test's output too, where most cues are the test's own text. */
  endsLitTest?: boolean;
  /** The lines around it are needed too. */
  needsSurroundings?: boolean;
  /** The line is also part of the section that is open after it. */
  isContent?: boolean;
  act: (outline: Outline, match: RegExpExecArray, line: Line) => void;
}
