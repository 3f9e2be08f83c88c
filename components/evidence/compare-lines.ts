export interface Piece {
  text: string;
  differs: boolean;
}

/** FileCheck's `{{regex}}` and `[[variable]]` are one token each, and may stand for any text. */
const PATTERN_TOKEN = /\{\{.*?\}{2,}|\[\[.*?\]{2,}|\w+|\s+|./gsu;
const INPUT_TOKEN = /\w+|\s+|./gsu;
/** Pairs of tokens. Longer lines are shown without marks. */
const MAX_PAIRS = 250_000;

const isBlank = (token: string) => token.trim() === "";
const isWildcard = (token: string) => token.startsWith("{{") || token.startsWith("[[");

/** The best way to have read some tokens of each line: its last step, and the way before that. */
interface Path {
  score: number;
  wanted: string;
  found: string;
  differs: boolean;
  before?: Path;
}

function extend(before: Path | undefined, wanted: string, found: string, gain: number): Path {
  return { score: (before?.score ?? -Infinity) + gain, wanted, found, differs: gain < 0, before };
}

/** Shared words count most. Replacing a token costs less than dropping it, so that both sides get marked. */
function gainOf(wanted: string, found: string): number {
  if (isBlank(wanted) || isBlank(found)) return isBlank(wanted) && isBlank(found) ? 1 : -3;
  if (wanted !== found) return -0.5;
  return /\w/.test(wanted) ? 10 : 3;
}

/** A plain diff will not do: a check matches anywhere in the line, and its wildcards take any run of tokens. */
function align(pattern: string[], line: string[]): Path | undefined {
  let row: Path[] = [{ score: 0, wanted: "", found: "", differs: false }];
  for (const found of line) row.push(extend(row.at(-1), "", found, 0));
  pattern.forEach((wanted, index) => {
    const above = row;
    const dropGain = isWildcard(wanted) ? 0 : -1;
    const extraGain = isWildcard(wanted) || index === pattern.length - 1 ? 0 : -1;
    row = [extend(above[0], wanted, "", dropGain)];
    line.forEach((found, column) => {
      const ways = [
        extend(row[column], "", found, extraGain),
        extend(above[column + 1], wanted, "", dropGain),
        extend(above[column], wanted, found, isWildcard(wanted) ? 0 : gainOf(wanted, found)),
      ];
      row.push(ways.reduce((best, way) => (way.score > best.score ? way : best)));
    });
  });
  return row.at(-1);
}

function prepend(pieces: Piece[], text: string, differs: boolean): void {
  const [first] = pieces;
  if (first?.differs === differs) first.text = text + first.text;
  else if (text) pieces.unshift({ text, differs });
}

/** Marks what keeps a check from matching a line. */
export function compareLines(pattern: string, line: string): { expected: Piece[]; actual: Piece[] } {
  const wanted = pattern.match(PATTERN_TOKEN) ?? [];
  const found = line.match(INPUT_TOKEN) ?? [];
  if (wanted.length * found.length > MAX_PAIRS) {
    return { expected: [{ text: pattern, differs: false }], actual: [{ text: line, differs: false }] };
  }
  const expected: Piece[] = [];
  const actual: Piece[] = [];
  for (let step = align(wanted, found); step; step = step.before) {
    prepend(expected, step.wanted, step.differs);
    prepend(actual, step.found, step.differs);
  }
  return { expected, actual };
}
