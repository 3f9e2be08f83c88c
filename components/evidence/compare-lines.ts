import { diffArrays } from "diff";

export interface Piece {
  text: string;
  differs: boolean;
}

/** FileCheck's `{{regex}}` and `[[variable]]`, which may stand for any text. */
const WILDCARD = /^(?:\{\{|\[\[)./;
const PATTERN_TOKEN = /\{\{.*?\}\}+|\[\[.*?\]\]+|\w+|\s+|./gsu;
const INPUT_TOKEN = /\w+|\s+|./gsu;
/** Lines further apart than this are not worth marking, and would be slow to compare. */
const MAX_EDITS = 300;

const isBlank = (token: string) => token.trim() === "";
const piece = (tokens: string[], differs: boolean): Piece => ({ text: tokens.join(""), differs });

/** Marks what keeps a check from matching a line, as FileCheck sees it: spacing and text around the match are free. */
export function compareLines(pattern: string, line: string): { expected: Piece[]; actual: Piece[] } {
  const wanted = pattern.match(PATTERN_TOKEN) ?? [];
  const found = line.match(INPUT_TOKEN) ?? [];
  const changes = diffArrays<string>([...wanted], [...found], {
    comparator: (left, right) => left === right || (isBlank(left) && isBlank(right)),
    maxEditLength: MAX_EDITS,
  });
  if (!changes) return { expected: [piece([pattern], false)], actual: [piece([line], false)] };

  const expected: Piece[] = [];
  const actual: Piece[] = [];
  changes.forEach(({ added, removed, count }, index) => {
    if (!added) {
      const tokens = wanted.splice(0, count);
      const differs = (token: string) => removed && !WILDCARD.test(token) && !tokens.every(isBlank);
      expected.push(...tokens.map((token) => piece([token], differs(token))));
    }
    if (removed) return;
    const tokens = found.splice(0, count);
    const replaced = changes[index - 1]?.removed ? changes[index - 1]?.value : undefined;
    const isInside = index > 0 && index < changes.length - 1;
    const matters = replaced ? !replaced.every((token) => WILDCARD.test(token) || isBlank(token)) : isInside;
    actual.push(piece(tokens, added && matters && !tokens.every(isBlank)));
  });
  return { expected: joinAlike(expected), actual: joinAlike(actual) };
}

function joinAlike(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const next of pieces) {
    const last = joined.at(-1);
    if (last?.differs === next.differs) last.text += next.text;
    else joined.push(next);
  }
  return joined;
}
