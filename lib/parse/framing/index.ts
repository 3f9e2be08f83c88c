import { isNumberedFrame, type Line } from "../scan/line";
import type { Interest, LineReader } from "../scan/scanner";
import { buildCues } from "./build";
import { ciCues } from "./ci";
import { litCues } from "./lit";
import type { Cue, Outline } from "./outline";
import { ctestCues, gtestCues, openmpVvCues } from "./unit-tests";

export const CUES: Cue[] = [...litCues, ...gtestCues, ...ctestCues, ...openmpVvCues, ...buildCues, ...ciCues];

const CUES_IN_LIT = CUES.filter(({ endsLitTest }) => endsLitTest);

const ENDS_LIT_TEST = new RegExp(CUES_IN_LIT.map(({ pattern }) => pattern.source).join("|"));

const LINES_AFTER = 40;
/** A failed test's or command's output is read whole up to here, and after that only around markers. */
const WHOLE_LINES = 3000;
export const MAX_SECTION_LINES = 20_000;
const MAX_SECTION_SIZE = 4 * 2 ** 20;
const RECENT_LINES = 16;
/** Frames, and the lines of FileCheck's dump. A report goes on for as long as these do. */
const MORE_OF_A_REPORT = /^(?:#\d|(?:\* )?frame #|\d+:|\d+ +\S+ +0x|0x|File ")/;

const CMAKE_MESSAGE = /^CMake (?:Error|Warning)/;

/** Sorts the lines that the scanner finds into sections. */
export class Framer implements LineReader {
  droppedLines = 0;
  /** The last lines of output before the step was said to have failed, or before its end. */
  readonly recent: Line[] = [];
  private linesWanted = 0;
  /** The indentation of the CMake message being read. What it quotes, such as a failed trial build, frames nothing. */
  private quoteMargin = Infinity;

  constructor(
    private readonly outline: Outline,
    private readonly isReport: (line: Line) => boolean,
  ) {}

  interestIn = (line: Line): Interest => {
    const cue = this.cueFor(line)?.cue;
    if (cue && !cue.isContent) return cue.needsSurroundings ? "surroundings" : "line";
    if (this.outline.section.frame === "passed") return cue ? "line" : "none";
    return cue || this.isReport(line) ? "surroundings" : "none";
  };

  isAttentive = (): boolean => {
    const { section, listing } = this.outline;
    return (
      this.linesWanted > 0 || listing !== null || (section.status !== undefined && section.lines.length < WHOLE_LINES)
    );
  };

  take = (line: Line): void => {
    const { outline } = this;
    const { section } = outline;
    if (
      section.status !== undefined &&
      section.lines.length < WHOLE_LINES - LINES_AFTER &&
      isNumberedFrame(line.text)
    ) {
      outline.previous = line.text;
      return this.keep(line);
    }
    if (line.text && line.indent <= this.quoteMargin)
      this.quoteMargin = CMAKE_MESSAGE.test(line.text) ? line.indent : Infinity;
    if (!this.takeListed(line)) {
      const found = line.text.startsWith("#") ? undefined : this.cueFor(line);
      found?.cue.act(outline, found.match, line);
      if (!found || found.cue.isContent) this.keep(line);
    }
    this.linesWanted = outline.section === section ? Math.max(this.linesWanted - 1, -1) : -1;
    if (this.startsOrExtendsReport(line)) this.linesWanted = LINES_AFTER;
    if (line.text) outline.previous = line.text;
  };

  private startsOrExtendsReport(line: Line): boolean {
    const { frame, status, lines } = this.outline.section;
    if (frame === "passed" || (status !== undefined && lines.length < WHOLE_LINES - LINES_AFTER)) return false;
    return (this.linesWanted >= 0 && MORE_OF_A_REPORT.test(line.text)) || this.isReport(line);
  }

  private cueFor({ text, boxed, indent }: Line): { cue: Cue; match: RegExpExecArray } | undefined {
    if (boxed || !text || (indent > this.quoteMargin && this.linesWanted > 0)) return undefined;
    const { frame, test } = this.outline.section;
    const isInLit = frame === "lit" || (frame === "passed" && !test);
    if (isInLit && !ENDS_LIT_TEST.test(text)) return undefined;
    for (const cue of isInLit ? CUES_IN_LIT : CUES) {
      const match = cue.pattern.exec(text);
      if (match) return { cue, match };
    }
    return undefined;
  }

  private takeListed(line: Line): boolean {
    const { listing, listener } = this.outline;
    if (!listing || !line.text) return false;
    const isEntry = line.text.includes(" :: ") && !this.cueFor(line);
    if (isEntry) listener.listed(line.text, listing, line);
    else if (!/^\[?\.\.\.\]?$/.test(line.text)) this.outline.listing = null;
    return isEntry;
  }

  private keep(line: Line): void {
    const { outline } = this;
    if (outline.section.frame !== "lit" && line.text && !outline.failure && this.recent.push(line) > RECENT_LINES)
      this.recent.shift();
    const isFull = outline.section.lines.length >= MAX_SECTION_LINES || outline.section.size >= MAX_SECTION_SIZE;
    if (isFull && outline.section.frame === "loose") outline.close(line);
    const { section } = outline;
    section.last = line.number;
    if (isFull && section.frame !== "loose") {
      if (section.frame !== "passed") this.droppedLines++;
      return;
    }
    section.lines.push(line);
    section.size += line.text.length;
  }
}
