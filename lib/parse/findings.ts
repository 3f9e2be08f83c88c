import { RANK, type Finding, type Rule } from "./formats/format";
import type { Line } from "./scan/line";

/** A finding, with the lines that its indexes count in. */
export interface Found extends Finding {
  lines: Line[];
  at: number;
  start: number;
  end: number;
}

const literal = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

/** Applies rules to lines. */
export class Finder {
  private readonly anyMarker: RegExp;

  constructor(private readonly rules: Rule[]) {
    const markers = new Set(rules.flatMap((rule) => rule.markers));
    this.anyMarker = new RegExp([...markers].map((marker) => literal(marker.trimEnd())).join("|"));
  }

  /** Frames are most of what is read and can be very long, so only the start of one is searched. */
  private rulesFor(text: string): Rule[] {
    if (!this.anyMarker.test(/^#\d+ +0x/.test(text) ? text.slice(0, 64) : text)) return [];
    return this.rules.filter(({ markers }) => markers.some((marker) => text.includes(marker.trimEnd())));
  }

  isReport = ({ text }: Line): boolean => this.rulesFor(text).some(({ pattern }) => pattern.test(text));

  private readAt(lines: Line[], at: number, text: string): Found | undefined {
    for (const { pattern, read } of this.rulesFor(text)) {
      const match = pattern.exec(text);
      const finding = match && read(match, { lines, at, text });
      if (finding)
        return { ...finding, lines, at, start: finding.start ?? at, end: Math.max(finding.end ?? 0, at + 1) };
    }
    return undefined;
  }

  findAll(lines: Line[]): Found[] {
    const all: Found[] = [];
    for (let at = 0; at < lines.length;) {
      const text = lines[at]?.text ?? "";
      const found =
        QUOTED_SOURCE.test(text) || CARET.test(lines[at + 1]?.text ?? "") ? undefined : this.readAt(lines, at, text);
      if (found && found.rank !== RANK.aside) all.push(found);
      at = found?.end ?? at + 1;
    }
    return all;
  }
}

/** A compiler shows source with a line number, or above a caret. */
const QUOTED_SOURCE = /^\d+ \| /;
const CARET = /^(?:~[~ ]*)?\^[~ ]*$/;
