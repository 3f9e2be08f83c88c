import { RANK, type Finding, type Rule } from "./formats/format";
import { textAt, type Line } from "./scan/line";

/** A finding, with the lines that its indexes count in. */
export interface Found extends Finding {
  lines: Line[];
  at: number;
  start: number;
  end: number;
}

export type Find = (lines: Line[]) => Found[];

const literal = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

const anyOf = (markers: string[]): RegExp =>
  new RegExp([...new Set(markers)].map((marker) => literal(marker.trimEnd())).join("|"));
const FRAME = /^#\d+ +0x/;

/** A compiler shows source with a line number, or above a caret. */
function isSource(text: string, next: string): boolean {
  return /^\d+ \| /.test(text) || (/^(?:~[~ ]*)?\^[~ ]*$/.test(next) && !/\d: error: /.test(text));
}

/** Applies rules to lines. */
export class Finder {
  private readonly anyMarker: RegExp;
  private readonly marked: { rule: Rule; marker: RegExp }[];

  constructor(rules: Rule[]) {
    this.anyMarker = anyOf(rules.flatMap(({ markers }) => markers));
    this.marked = rules.map((rule) => ({ rule, marker: anyOf(rule.markers) }));
  }

  /** Frames are most of what is read and can be very long, so only the start of one is searched. */
  private rulesFor(text: string): Rule[] {
    const searched = FRAME.test(text) ? text.slice(0, 64) : text;
    if (!this.anyMarker.test(searched)) return [];
    return this.marked.filter(({ marker }) => marker.test(searched)).map(({ rule }) => rule);
  }

  isReport = ({ text }: Line): boolean => this.rulesFor(text).some(({ pattern }) => pattern.test(text));

  private readAt(lines: Line[], at: number, text: string, isBrief: boolean): Found | undefined {
    for (const { pattern, read } of this.rulesFor(text)) {
      const match = pattern.exec(text);
      const finding = match && read(match, { lines, at, text, isBrief });
      if (finding)
        return { ...finding, lines, at, start: finding.start ?? at, end: Math.max(finding.end ?? 0, at + 1) };
    }
    return undefined;
  }

  findAll(lines: Line[], isBrief: boolean): Found[] {
    const all: Found[] = [];
    for (let at = 0; at < lines.length;) {
      const text = textAt(lines, at);
      const found = isSource(text, textAt(lines, at + 1)) ? undefined : this.readAt(lines, at, text, isBrief);
      if (found && found.rank !== RANK.aside) all.push(found);
      at = found?.end ?? at + 1;
    }
    return all;
  }
}
