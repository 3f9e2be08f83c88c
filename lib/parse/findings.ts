import { literal, RANK, type Finding, type Place, type Rule } from "./formats/format";
import { isNumberedFrame, textAt, type Line } from "./scan/line";

/** A finding, with the lines that its indexes count in. */
export interface Found extends Finding {
  lines: Line[];
  at: number;
  start: number;
  end: number;
}

export type Find = (lines: Line[]) => Found[];

const NO_RULES: Rule[] = [];

/** Every field is set, in one order, since code that meets objects of many shapes is several times slower. */
function placed(finding: Finding, lines: Line[], at: number): Found {
  const { kind, rank, message, identity, within, reporter, unit, follows, quoted, recognised } = finding;
  const { file, line, stacks, mismatch, programArguments, runningPass, test, start = at, end = 0 } = finding;
  // prettier-ignore
  return {
    kind, rank, message, identity, within, reporter, unit, follows, quoted, recognised,
    file, line, stacks, mismatch, programArguments, runningPass, test, lines, at, start, end: Math.max(end, at + 1),
  };
}

/** A compiler shows source with a line number, or above a caret. */
function isSource(text: string, next: string): boolean {
  return /^\d+ \| /.test(text) || (/^(?:~[~ ]*)?\^[~ ]*$/.test(next) && !/\d: error: /.test(text));
}

function readBy({ pattern, read }: Rule, place: Place): Finding | null {
  const match = pattern.exec(place.text);
  return match && read(match, place);
}

/** Applies rules to lines. */
export class Finder {
  private readonly anyMarker: RegExp;
  /** For each marker, the rules that have it or its start. */
  private readonly marked = new Map<string, Rule[]>();

  constructor(private readonly rules: Rule[]) {
    const markers = rules.flatMap((rule) => rule.markers.map((marker) => marker.trimEnd()));
    const longestFirst = [...new Set(markers)].sort((a, b) => b.length - a.length);
    this.anyMarker = new RegExp(longestFirst.map(literal).join("|"), "g");
  }

  private rulesWith(found: string): Rule[] {
    const rules =
      this.marked.get(found) ??
      this.rules.filter(({ markers }) => markers.some((marker) => found.startsWith(marker.trimEnd())));
    this.marked.set(found, rules);
    return rules;
  }

  /** Frames are most of what is read and can be very long, so only the start of one is searched. */
  private rulesFor(text: string): Rule[] {
    const { anyMarker } = this;
    const searched = isNumberedFrame(text) ? text.slice(0, 64) : text;
    let rules = NO_RULES;
    anyMarker.lastIndex = 0;
    for (let match; (match = anyMarker.exec(searched)); anyMarker.lastIndex = match.index + 1) {
      const [known, more] = [rules, this.rulesWith(match[0])];
      if (known === NO_RULES) rules = more;
      else if (!more.every((rule) => known.includes(rule)))
        rules = this.rules.filter((rule) => known.includes(rule) || more.includes(rule));
    }
    return rules;
  }

  isReport = ({ text }: Line): boolean => this.rulesFor(text).some(({ pattern }) => pattern.test(text));

  private readAt(lines: Line[], at: number, text: string, isBrief: boolean): Found | undefined {
    for (const rule of this.rulesFor(text)) {
      const finding = readBy(rule, { lines, at, text, isBrief });
      if (finding) return this.relayedFault(finding, lines, at) ?? placed(finding, lines, at);
    }
    return undefined;
  }

  private relayedFault({ relays, end = 0 }: Finding, lines: Line[], at: number): Found | undefined {
    for (let index = at + 1; relays && index < end; index++) {
      const text = textAt(lines, index);
      const inner = this.rulesFor(text).map((rule) => readBy(rule, { lines, at: index, text, isBrief: true }));
      const fault = inner.find((finding) => finding?.rank === RANK.machine);
      if (fault) return placed({ ...fault, start: at, end }, lines, index);
    }
    return undefined;
  }

  findAll(lines: Line[], isBrief: boolean): Found[] {
    const all: Found[] = [];
    for (let at = 0; at < lines.length;) {
      const text = textAt(lines, at);
      const found = !text || isSource(text, textAt(lines, at + 1)) ? undefined : this.readAt(lines, at, text, isBrief);
      if (found && found.rank !== RANK.aside) all.push(found);
      at = found?.end ?? at + 1;
    }
    return all;
  }
}
