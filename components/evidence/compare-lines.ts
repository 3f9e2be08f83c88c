import { diffArrays } from "diff";

export interface Piece {
  text: string;
  differs: boolean;
}

/** FileCheck's `{{regex}}` and `[[variable]]` are one token each, and may stand for any text. */
const PATTERN_TOKEN = /\{\{.*?\}{2,}|\[\[.*?\]{2,}|\w+|\s+|./gsu;
const INPUT_TOKEN = /\w+|\s+|./gsu;
/** Lines further apart than this are not worth marking, and would be slow to compare. */
const MAX_EDITS = 300;

const isBlank = (token: string) => token.trim() === "";
const isWildcard = (token: string) => token.startsWith("{{") || token.startsWith("[[");
const isLiteral = (token: string) => !isBlank(token) && !isWildcard(token);

/** Tokens that both lines share, or that lie between two such runs. */
interface Stretch {
  shared: boolean;
  wanted: string[];
  found: string[];
}

function align(wanted: string[], found: string[]): Stretch[] {
  const changes = diffArrays(wanted, found, {
    comparator: (left, right) => left === right || (isBlank(left) && isBlank(right)),
    maxEditLength: MAX_EDITS,
  });
  if (!changes) return [{ shared: true, wanted, found }];
  const stretches: Stretch[] = [];
  for (const { added, removed, count } of changes) {
    const shared = !added && !removed;
    const next = { shared, wanted: added ? [] : wanted.splice(0, count), found: removed ? [] : found.splice(0, count) };
    const last = stretches.at(-1);
    if (last?.shared === shared) {
      last.wanted.push(...next.wanted);
      last.found.push(...next.found);
    } else stretches.push(next);
  }
  return stretches;
}

/** A wildcard also takes words that the alignment left over just before or after it, across a space. */
function isExcused(stretches: Stretch[], index: number): boolean {
  const own = stretches[index]?.wanted ?? [];
  if (own.some(isLiteral)) return false;
  const beside = [-1, 1].flatMap((step) =>
    stretches[index + step]?.wanted.every(isBlank) ? (stretches[index + 2 * step]?.wanted ?? []) : [],
  );
  return [...own, ...beside].some(isWildcard);
}

function append(pieces: Piece[], text: string, differs: boolean): void {
  const last = pieces.at(-1);
  if (last?.differs === differs) last.text += text;
  else pieces.push({ text, differs });
}

/** Marks what keeps a check from matching a line, as FileCheck sees it: spacing and text around the match are free. */
export function compareLines(pattern: string, line: string): { expected: Piece[]; actual: Piece[] } {
  const stretches = align(pattern.match(PATTERN_TOKEN) ?? [], line.match(INPUT_TOKEN) ?? []);
  const expected: Piece[] = [];
  const actual: Piece[] = [];
  stretches.forEach(({ shared, wanted, found }, index) => {
    const differs = !shared && !isExcused(stretches, index);
    const [isFirst, isLast] = [index === 0, index === stretches.length - 1];
    for (const token of wanted) append(expected, token, differs && wanted.some(isLiteral) && !isWildcard(token));
    found.forEach((token, position) => {
      const isBefore = isFirst && !isLast && position < found.length - wanted.length;
      const isAfter = isLast && !isFirst && position >= wanted.length;
      append(actual, token, differs && found.some(isLiteral) && !isBefore && !isAfter);
    });
  });
  return { expected, actual };
}
