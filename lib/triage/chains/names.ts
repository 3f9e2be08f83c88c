import { uniq } from "es-toolkit";

export interface Message {
  subject: string;
  body: string;
}

/** Long enough to tell titles apart, and short enough to survive a quotation that was cut off. */
const TITLE_LENGTH = 40;

export const titleName = (title: string): string =>
  `title:${title
    .replace(/\(#\d+\)/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, TITLE_LENGTH)}`;

export const patchName = (patchId: string): string => `patch:${patchId}`;

/** GitHub ends a squashed subject with the number; numbers before that one are those of quoted titles. */
export function pullRequestOf(subject: string): number | null {
  const match = /\(#(\d{1,9})\)$/.exec(subject) ?? /^Merge pull request #(\d{1,9})/.exec(subject);
  return match ? Number(match[1]) : null;
}

const lastMatch = (text: string, pattern: RegExp): string | undefined => [...text.matchAll(pattern)].at(-1)?.[1];

export const SVN_TRAILER = /^(?:llvm-svn[:=] ?|git-svn-id: [^\s@]+@)(\d+)\b.*/gm;
export const REVIEW_TRAILER = /^[ \t]*Differential(?: Revision| review)?:\s*(?:\S*\/)?(D\d+)/gim;

export const reviewOf = (body: string): string | undefined => lastMatch(body, REVIEW_TRAILER);

/** What others may call a commit, besides its hash. */
export function namesOf({ subject, body, patchId }: Message & { patchId?: string | null }): string[] {
  const pullRequest = pullRequestOf(subject);
  const svn = lastMatch(body, SVN_TRAILER);
  const names = [
    pullRequest && `#${pullRequest}`,
    svn && `r${svn}`,
    reviewOf(body),
    patchId && patchName(patchId),
    titleName(subject),
  ];
  return uniq(names.filter((name) => typeof name === "string")).filter((name) => name !== titleName(""));
}

export const isHash = (name: string): boolean => /^[0-9a-f]{4,64}$/.test(name);
