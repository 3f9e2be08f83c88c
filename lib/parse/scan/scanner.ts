import { cleanLine, type Line } from "./line";
import type { Block, MarkerSearch } from "./markers";

export const BLOCK_BYTES = 256 * 1024;
/** A longer line keeps its two ends, where a frame has its name and its file. */
export const MAX_LINE_LENGTH = 16 * 1024;
const LINES_BEFORE = 24;
const BYTES_BEFORE = 32 * 1024;
const NEWLINE = 0x0a;
const RETURN = 0x0d;

function countNewlines(bytes: Buffer, from: number, to: number): number {
  let count = 0;
  for (let next = from; next < to && (next = bytes.indexOf(NEWLINE, next) + 1) > 0 && next <= to;) count++;
  return count;
}

export type Interest = "none" | "line" | "surroundings";

export interface LineReader {
  /** Asked of a line that holds a marker. */
  interestIn: (line: Line) => Interest;
  take: (line: Line) => void;
  /** Whether it wants the next line, marker or not. */
  isAttentive: () => boolean;
}

/**
 * Hands a reader the lines around markers and only counts the rest.
 * Input is gathered into blocks of one size, so where the caller cut it cannot matter.
 */
export class Scanner {
  longLines = 0;
  private readonly block: Block;
  private filled = 0;
  /** The block starts with the last lines of the one before, in case a marker needs them. */
  private scanned = 0;
  /** Where the lines start that the reader has not had. */
  private unread = 0;
  /** The number of the line at `scanned`. */
  private number = 1;
  private endsInNewline = true;
  private lastLongLine = 0;

  constructor(
    private readonly search: MarkerSearch,
    private readonly reader: LineReader,
    private readonly blockBytes = BLOCK_BYTES,
  ) {
    const words = new Int32Array(Math.ceil((BYTES_BEFORE + blockBytes) / 4));
    this.block = { bytes: Buffer.from(words.buffer), words };
  }

  write(chunk: Uint8Array): void {
    const { bytes } = this.block;
    for (let taken = 0; taken < chunk.length;) {
      const full = this.scanned + this.blockBytes;
      const part = chunk.subarray(taken, taken + full - this.filled);
      bytes.set(part, this.filled);
      taken += part.length;
      this.filled += part.length;
      if (this.filled < full) break;
      const fresh = bytes.subarray(this.scanned, full);
      this.scan(this.scanned + (fresh.lastIndexOf(NEWLINE) + 1 || fresh.lastIndexOf(RETURN) + 1 || fresh.length));
      const kept = this.startOfLinesBefore(this.scanned);
      bytes.copyWithin(0, kept, full);
      this.filled -= kept;
      this.scanned -= kept;
      this.unread = 0;
    }
  }

  /** Hands over the last lines too, and gives the number of lines. */
  end(): number {
    if (this.filled > this.scanned) this.scan(this.filled);
    this.giveLinesBefore(this.filled);
    return this.number - Number(this.endsInNewline);
  }

  private scan(end: number): void {
    const { block, reader } = this;
    while (this.scanned < end) {
      const isAttentive = reader.isAttentive();
      const hit = isAttentive ? this.scanned : this.search.find(block, this.scanned, end);
      const start =
        hit < 0 ? end : isAttentive ? hit : Math.max(block.bytes.lastIndexOf(NEWLINE, hit) + 1, this.scanned);
      this.number += countNewlines(block.bytes, this.scanned, start);
      this.scanned = hit < 0 ? end : this.endOfLine(hit, end);
      if (hit >= 0) this.offer(start, isAttentive);
    }
    this.endsInNewline = block.bytes[end - 1] === NEWLINE;
  }

  /** The line from `start` to `scanned`. */
  private offer(start: number, isWanted: boolean): void {
    const { reader } = this;
    const lines = this.decode(start, this.scanned, this.number);
    const interests = isWanted ? null : lines.map(reader.interestIn);
    if (interests?.includes("surroundings")) this.giveLinesBefore(start);
    if (!interests || interests.some((interest) => interest !== "none")) {
      for (const line of lines) reader.take(line);
      this.unread = this.scanned;
    }
    if (this.block.bytes[this.scanned - 1] === NEWLINE) this.number++;
  }

  private endOfLine(position: number, end: number): number {
    return Math.min(this.block.bytes.indexOf(NEWLINE, position) + 1 || end, end);
  }

  /** Of the last few whole lines before `end` that the reader has not had. */
  private startOfLinesBefore(end: number): number {
    let start = end;
    for (let count = 0; count < LINES_BEFORE && start > this.unread; count++) {
      const earlier = Math.max(start > 1 ? this.block.bytes.lastIndexOf(NEWLINE, start - 2) + 1 : 0, this.unread);
      if (end - earlier > BYTES_BEFORE) break;
      start = earlier;
    }
    return start;
  }

  /** Line `this.number` stands at `end`. */
  private giveLinesBefore(end: number): void {
    let start = this.startOfLinesBefore(end);
    for (let number = this.number - countNewlines(this.block.bytes, start, end); start < end; number++) {
      const next = this.endOfLine(start, end);
      for (const line of this.decode(start, next, number)) this.reader.take(line);
      start = next;
    }
  }

  /** A carriage return starts a new line of text under the same number. */
  private decode(start: number, end: number, number: number): Line[] {
    const raw = this.block.bytes.toString("utf8", start, end).trimEnd();
    if (!raw.includes("\r")) return [cleanLine(this.shortened(raw, number), number)];
    return raw.split("\r").map((part) => cleanLine(this.shortened(part, number), number));
  }

  private shortened(raw: string, number: number): string {
    if (raw.length <= MAX_LINE_LENGTH) return raw;
    if (number > this.lastLongLine) this.longLines++;
    this.lastLongLine = Math.max(number, this.lastLongLine);
    return `${raw.slice(0, MAX_LINE_LENGTH / 2)} ... ${raw.slice(-MAX_LINE_LENGTH / 2)}`;
  }
}
