/** A shorter marker could fall between the words that `MarkerSearch` looks at. */
export const MIN_MARKER_BYTES = 6;

const WORD = 4;
const SPAN = 2 * WORD - 1;

/** What green logs are full of. A marker is looked for by the part of it that is least like this. */
const ORDINARY =
  "PASS: LLVM :: Clang CodeGen/Transforms (1 of 2)\n[1/2] Building CXX object CMakeFiles/ Linking static library Assertion error memory pointer";

const SLOTS = 2 ** 18;
const slotOf = (word: number): number => Math.imul(word, 0x2c1b3c6d) >>> 14;

function rarestSpan(marker: string): number {
  const wordCosts = Array.from(
    marker,
    (letter, at) => (ORDINARY.includes(marker.slice(at, at + WORD)) ? 8 : 0) + Number(letter >= "a"),
  );
  const costAt = (start: number): number => wordCosts.slice(start, start + WORD).reduce((sum, cost) => sum + cost);
  let best = 0;
  for (let start = 1; start + SPAN <= marker.length; start++) if (costAt(start) < costAt(best)) best = start;
  return best;
}

/** A block of bytes, also seen as aligned words. */
export interface Block {
  bytes: Buffer;
  words: Int32Array;
}

interface Candidate {
  marker: Buffer;
  /** Of the word in the marker. */
  offset: number;
  /** The byte before it that makes it a decoy, or -1. */
  unlessAfter: number;
  next: Candidate | undefined;
}

/**
 * Finds any of many strings with one table look-up per four bytes, several times faster than a regular expression.
 * Any seven bytes of a marker cover one aligned word, so the table holds the four words that this can be.
 */
export class MarkerSearch {
  /** Indexes into `candidates`, or 0. */
  private readonly slots = new Uint16Array(SLOTS);
  private readonly candidates: (Candidate | undefined)[] = [undefined];

  /** A decoy is a marker with one more letter in front, and is passed over. */
  constructor(markers: string[], decoys: string[] = []) {
    for (const text of new Set(markers)) {
      const marker = Buffer.from(text);
      if (marker.length < MIN_MARKER_BYTES) throw new RangeError(`The marker "${text}" is too short.`);
      const start = rarestSpan(marker.toString("latin1"));
      const unlessAfter = decoys.find((decoy) => decoy.slice(1) === text)?.charCodeAt(0) ?? -1;
      for (let offset = start; offset < start + WORD; offset++) this.add(marker, offset, unlessAfter);
    }
  }

  private add(marker: Buffer, offset: number, unlessAfter: number): void {
    const word = new Uint8Array(WORD);
    const value = new Int32Array(word.buffer);
    word.set(marker.subarray(offset, offset + WORD));
    // The last word of a six-byte marker ends in whatever byte follows it.
    const isOpen = offset + WORD > marker.length;
    for (let last = 0; last < (isOpen ? 256 : 1); last++) {
      if (isOpen) word[WORD - 1] = last;
      const slot = slotOf(value[0] ?? 0);
      this.slots[slot] =
        this.candidates.push({ marker, offset, unlessAfter, next: this.candidates[this.slots[slot] ?? 0] }) - 1;
    }
  }

  /** The start of a marker in the first line between `from` and `to` that has one, or -1. */
  find({ bytes, words }: Block, from: number, to: number): number {
    const { slots, candidates } = this;
    const end = (to + WORD - 1) >> 2;
    for (let index = from >> 2; (index = nextOccupied(slots, words, index, end)) < end; index++) {
      for (let candidate = candidates[slots[slotOf(words[index] ?? 0)] ?? 0]; candidate; candidate = candidate.next) {
        const start = index * WORD - candidate.offset;
        if (start < from || !standsAt(bytes, start, to, candidate.marker)) continue;
        if (start === 0 || bytes[start - 1] !== candidate.unlessAfter) return start;
      }
    }
    return -1;
  }
}

/** The hot loop: the first word from `from` on that may be part of a marker. */
function nextOccupied(slots: Uint16Array, words: Int32Array, from: number, end: number): number {
  let index = from;
  for (; index + 3 < end; index += 4) {
    const first = (slots[slotOf(words[index] ?? 0)] ?? 0) | (slots[slotOf(words[index + 1] ?? 0)] ?? 0);
    if (first | (slots[slotOf(words[index + 2] ?? 0)] ?? 0) | (slots[slotOf(words[index + 3] ?? 0)] ?? 0)) break;
  }
  while (index < end && slots[slotOf(words[index] ?? 0)] === 0) index++;
  return index;
}

function standsAt(bytes: Buffer, start: number, to: number, marker: Buffer): boolean {
  if (start + marker.length > to) return false;
  for (let index = 0; index < marker.length; index++) if (bytes[start + index] !== marker[index]) return false;
  return true;
}
