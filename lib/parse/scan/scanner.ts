import { cleanLine, type Line } from "./line";
import { countNewlines, type Block, type MarkerSearch } from "./markers";

export const BLOCK_BYTES = 256 * 1024;
/** A longer line keeps its two ends, where a frame has its name and its file. */
export const MAX_LINE_LENGTH = 16 * 1024;
const LINES_BEFORE = 24;
const NEWLINE = 0x0a;
const RETURN = 0x0d;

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
  /** The number of the first line that is neither read nor skipped. */
  private number = 1;
  private endsInNewline = true;
  private lastLongLine = 0;
  /** The last lines of earlier blocks, if they were skipped. */
  private skipped: Line[] = [];

  constructor(
    private readonly search: MarkerSearch,
    private readonly reader: LineReader,
    blockBytes = BLOCK_BYTES,
  ) {
    const bytes = Buffer.allocUnsafeSlow(blockBytes);
    this.block = { bytes, words: new Int32Array(bytes.buffer) };
  }

  write(chunk: Uint8Array): void {
    const { bytes } = this.block;
    for (let taken = 0; taken < chunk.length;) {
      const part = chunk.subarray(taken, taken + bytes.length - this.filled);
      bytes.set(part, this.filled);
      taken += part.length;
      this.filled += part.length;
      if (this.filled < bytes.length) break;
      const cut = bytes.lastIndexOf(NEWLINE) + 1 || bytes.lastIndexOf(RETURN) + 1 || bytes.length;
      this.scan(cut);
      bytes.copyWithin(0, cut);
      this.filled -= cut;
    }
  }

  /** Hands over the last lines too, and gives the number of lines. */
  end(): number {
    if (this.filled) this.scan(this.filled);
    for (const line of this.skipped) this.reader.take(line);
    return this.number - Number(this.endsInNewline);
  }

  private scan(end: number): void {
    const { block, reader } = this;
    let unread = 0;
    for (let position = 0; position < end;) {
      const isAttentive = reader.isAttentive();
      const hit = isAttentive ? position : this.search.find(block, position, end);
      if (hit < 0) {
        this.number += countNewlines(block, position, end);
        break;
      }
      const start = isAttentive ? position : this.startOfLine(hit);
      this.number += countNewlines(block, position, start);
      const newline = block.bytes.indexOf(NEWLINE, hit);
      position = newline >= 0 && newline < end ? newline + 1 : end;
      const lines = this.decode(start, position, this.number);
      const interests = isAttentive ? ["line"] : lines.map(reader.interestIn);
      if (interests.some((interest) => interest !== "none")) {
        if (interests.includes("surroundings")) this.linesBefore(unread, start).forEach(reader.take);
        lines.forEach(reader.take);
        if (this.skipped.length) this.skipped = [];
        unread = position;
      }
      if (block.bytes[position - 1] === NEWLINE) this.number++;
    }
    this.skipped = this.linesBefore(unread, end);
    this.endsInNewline = block.bytes[end - 1] === NEWLINE;
  }

  private startOfLine(position: number): number {
    return position && this.block.bytes.lastIndexOf(NEWLINE, position - 1) + 1;
  }

  /** The last skipped lines up to `end`, where line `this.number` stands. */
  private linesBefore(unread: number, end: number): Line[] {
    const found: Line[][] = [];
    let number = this.number;
    for (let position = end; position > unread && found.length < LINES_BEFORE;) {
      if (this.block.bytes[position - 1] === NEWLINE) number--;
      const start = this.startOfLine(position - 1);
      found.unshift(this.decode(start, position, number));
      position = start;
    }
    return [...this.skipped, ...found.flat()].slice(-LINES_BEFORE);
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
    return `${raw.slice(0, MAX_LINE_LENGTH / 2)} … ${raw.slice(-MAX_LINE_LENGTH / 2)}`;
  }
}
