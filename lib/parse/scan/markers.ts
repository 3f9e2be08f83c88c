/** A shorter marker could fall between the words that `MarkerSearch` looks at. */
export const MIN_MARKER_BYTES = 6;

const WORD = 4;
const SPAN = 2 * WORD - 1;

const slotOf = (word: number): number => Math.imul(word, 0x9e3779b1) >>> 16;

/** Where a marker has the fewest lower-case letters, and so the least in common with ordinary text. */
function rarestSpan(marker: Buffer): number {
  const commonness = (start: number): number => marker.subarray(start, start + SPAN).filter((b) => b >= 0x61).length;
  let best = 0;
  for (let start = 1; start + SPAN <= marker.length; start++) if (commonness(start) < commonness(best)) best = start;
  return best;
}

/** A block of bytes, also seen as aligned words. */
export interface Block {
  bytes: Buffer;
  words: Int32Array;
}

/**
 * Finds any of many strings with one table look-up per four bytes, several times faster than a regular expression.
 * Any seven bytes of a marker cover one aligned word, so the table holds the four words that this can be.
 */
export class MarkerSearch {
  private readonly occupied = new Uint8Array(2 ** 16);
  private readonly candidates = new Map<number, { marker: Buffer; offset: number }[]>();

  constructor(markers: string[]) {
    for (const text of new Set(markers)) {
      const marker = Buffer.from(text);
      if (marker.length < MIN_MARKER_BYTES) throw new RangeError(`The marker "${text}" is too short.`);
      const start = rarestSpan(marker);
      for (let offset = start; offset < start + WORD; offset++) this.add(marker, offset);
    }
  }

  private add(marker: Buffer, offset: number): void {
    const word = new Uint8Array(WORD);
    const value = new Int32Array(word.buffer);
    word.set(marker.subarray(offset, offset + WORD));
    // The last word of a six-byte marker ends in whatever byte follows it.
    const isOpen = offset + WORD > marker.length;
    for (let last = 0; last < (isOpen ? 256 : 1); last++) {
      if (isOpen) word[WORD - 1] = last;
      const slot = slotOf(value[0] ?? 0);
      this.occupied[slot] = 1;
      this.candidates.set(slot, [...(this.candidates.get(slot) ?? []), { marker, offset }]);
    }
  }

  /** The start of a marker in the first line between `from` and `to` that has one, or -1. */
  find({ bytes, words }: Block, from: number, to: number): number {
    const end = (to + WORD - 1) >> 2;
    for (let index = from >> 2; (index = nextOccupied(this.occupied, words, index, end)) < end; index++) {
      for (const { marker, offset } of this.candidates.get(slotOf(words[index] ?? 0)) ?? []) {
        const start = index * WORD - offset;
        if (start >= from && start + marker.length <= to && standsAt(bytes, start, marker)) return start;
      }
    }
    return -1;
  }
}

function nextOccupied(occupied: Uint8Array, words: Int32Array, from: number, end: number): number {
  let index = from;
  while (index < end && occupied[slotOf(words[index] ?? 0)] === 0) index++;
  return index;
}

function standsAt(bytes: Buffer, start: number, marker: Buffer): boolean {
  for (let index = 0; index < marker.length; index++) if (bytes[start + index] !== marker[index]) return false;
  return true;
}

/** Counts four bytes at a time. */
export function countNewlines({ bytes, words }: Block, from: number, to: number): number {
  let count = 0;
  let start = from;
  let end = to;
  while (start < end && start % WORD) if (bytes[start++] === 0x0a) count++;
  while (start < end && end % WORD) if (bytes[--end] === 0x0a) count++;
  for (let index = start >> 2, last = end >> 2; index < last; index++) {
    const zeroed = (words[index] ?? 0) ^ 0x0a0a0a0a;
    const highBits = ~(((zeroed & 0x7f7f7f7f) + 0x7f7f7f7f) | zeroed | 0x7f7f7f7f);
    count += Math.imul(highBits >>> 7, 0x01010101) >>> 24;
  }
  return count;
}
