import Anser from "anser";
import { escapeRegExp } from "es-toolkit";
import type { CSSProperties } from "react";

export interface Segment {
  text: string;
  style: CSSProperties;
  matched: boolean;
}

export const patternOf = (query: string, matchCase: boolean): RegExp | null =>
  query ? new RegExp(escapeRegExp(query), matchCase ? "g" : "gi") : null;

/** Keeps the tool's hue, at a lightness that can be read in either scheme. */
const readable = (rgb: string) =>
  `light-dark(oklch(from rgb(${rgb}) min(l, 0.42) min(c, 0.16) h), oklch(from rgb(${rgb}) max(l, 0.8) min(c, 0.12) h))`;

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    color: fg ? readable(fg) : undefined,
    backgroundColor: bg ? `rgba(${bg}, 0.15)` : undefined,
    fontWeight: decorations.includes("bold") ? 700 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}

/** A line cut wherever its colour changes or a match begins or ends. A match may span colours. */
export function segmentsOf(line: string, pattern: RegExp | null): Segment[] {
  const runs = Anser.ansiToJson(line, { remove_empty: true });
  const plain = runs.map(({ content }) => content).join("");
  const edges = pattern
    ? [...plain.matchAll(pattern)].flatMap(({ index, 0: text }) => [index, index + text.length])
    : [];
  const segments: Segment[] = [];
  let at = 0;
  let edgesPassed = 0;
  for (const run of runs) {
    const runEnd = at + run.content.length;
    while (at < runEnd) {
      while (edges[edgesPassed] === at) edgesPassed++;
      const end = Math.min(runEnd, edges[edgesPassed] ?? runEnd);
      segments.push({ text: plain.slice(at, end), style: styleOf(run), matched: edgesPassed % 2 === 1 });
      at = end;
    }
  }
  return segments;
}
