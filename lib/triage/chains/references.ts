import { range } from "es-toolkit";
import { isHash } from "./names";

/** One place in a text that may name a commit. */
export interface Reference {
  /** Hashes or their starts, and names as `namesOf` gives them. A long bare number may be either. */
  names: string[];
  index: number;
  end: number;
  /** The `owner/name` that it was qualified with. */
  repository?: string;
}

const MAX_SVN_RANGE = 100;

const FORMS: [RegExp, (groups: string[]) => Pick<Reference, "names" | "repository">][] = [
  [
    /https?:\/\/[^\s/]+\/([\w.-]+\/[\w.-]+)(?:\/-)?\/(?:pull|merge_requests)\/(\d+)\b\S*/y,
    ([repository, n]) => ({ names: [`#${n}`], repository }),
  ],
  [/https?:\/\/\S*?(?:\/commits?\/|\/rG|\/\+\/|[?;&](?:id|h)=)([0-9a-f]{7,64})\b/y, ([sha = ""]) => ({ names: [sha] })],
  [/https?:\/\/\S*?(?:\/r[A-Z]*|@|[?&]rev(?:ision)?=)(\d+)\b/y, ([n]) => ({ names: [`r${n}`] })],
  [/https?:\/\/\S*?\/(D\d+)\b/y, ([review = ""]) => ({ names: [review] })],
  [/https?:\/\/\S+|rdar:\S+/y, () => ({ names: [] })],
  [/([\w.-]{1,100}\/[\w.-]{1,100})#(\d+)\b/y, ([repository, n]) => ({ names: [`#${n}`], repository })],
  // A stack frame, a build's number or "take #2".
  [/#\d+ +0x|(?:attempt|try|take|round|part|step|case|frame|thread|build) #\d+/iy, () => ({ names: [] })],
  [/(?:#|(?:PR|pr|[Pp]ull request) ?#?|GH-?)(\d+)\b/y, ([n]) => ({ names: [`#${n}`] })],
  [/(D\d{3,})\b/y, ([review = ""]) => ({ names: [review] })],
  [/(?:rG|llvmorg-[\w.-]{1,40}-g)([0-9a-f]{7,64})\b/y, ([sha = ""]) => ({ names: [sha] })],
  [/(?:r[A-Z]{0,4}|R|[Rr]ev(?:ision)?\.? ?|(?:svn|SVN) ?)(\d{2,9})\b/y, ([n]) => ({ names: [`r${n}`] })],
  [/(\d{4,9})\b/y, ([n = ""]) => ({ names: [`r${n}`, ...(n.length >= 7 ? [n] : [])] })],
  [/([0-9a-f]{7,64})\b/iy, ([sha = ""]) => ({ names: [sha.toLowerCase()] })],
];

/** The revisions strictly inside `r100-r104`. */
function revisionsBetween(text: string, first: Reference | undefined, last: Reference): Reference[] {
  const [from, to] = [first, last].map((end) => Number(/^r(\d+)$/.exec(end?.names[0] ?? "")?.[1]));
  if (!first || !from || !to || Math.abs(to - from) > MAX_SVN_RANGE) return [];
  if (!/^\s*(?:[-–:]|\.{2,3}|to|through|thru)\s*$/.test(text.slice(first.end, last.index))) return [];
  return range(Math.min(from, to) + 1, Math.max(from, to)).map((n) => ({ ...last, names: [`r${n}`] }));
}

/** Hashes, rNNN, rLNNN, DNNN, #NNN, org/repo#NNN and their URLs, in order. */
export function findReferences(text: string): Reference[] {
  const found: Reference[] = [];
  let end = 0;
  for (const { index } of text.matchAll(/#\d|\b\w/g)) {
    if (index < end) continue;
    for (const [pattern, read] of FORMS) {
      pattern.lastIndex = index;
      const match = pattern.exec(text);
      if (!match) continue;
      end = pattern.lastIndex;
      const reference = { ...read(match.slice(1)), index, end };
      found.push(...revisionsBetween(text, found.at(-1), reference), reference);
      break;
    }
  }
  return found.filter(({ names }) => names.length > 0);
}

/** What a person may mean by a revision that they typed, likeliest first. */
export function namesTyped(typed: string): string[] {
  const text = typed.trim();
  if (/^\d+$/.test(text)) return [`#${text}`, `r${text}`, ...(isHash(text) ? [text] : [])];
  const asHash = isHash(text.toLowerCase()) ? [text.toLowerCase()] : [];
  const [reference] = findReferences(text.replace(/^d(?=\d+$)/, "D").replace(/^r(?=\d$)/, "r0"));
  const named = reference?.index === 0 ? reference.names : [];
  return text.startsWith("D") ? [...named, ...asHash] : [...asHash, ...named];
}
