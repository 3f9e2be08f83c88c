import type { LinkKind } from "./link";
import { REVIEW_TRAILER, SVN_TRAILER, titleName, type Message } from "./names";
import { findReferences, type Reference } from "./references";

/** A commit that a message names, and what the message says that it does to it. */
export interface Mention extends Pick<Reference, "names" | "repository"> {
  claim: LinkKind | null;
}

export interface Wording {
  /** What the commit says that it is. */
  announces: "reverts" | "relands" | null;
  /** It speaks of reverting or relanding somewhere, perhaps of someone else's. */
  hints: boolean;
  partial: boolean;
  mentions: Mention[];
}

const MAX_MESSAGE = 20_000;

const REVERT = String.raw`revert(?:s|ing)?|rever[st]e|back(?:s|ing|ed)?[ -]?out|backing \w+ out|roll(?:s|ing|ed)?[ -]?back|undo(?:es|ing)?|un-?(?:commit|apply)`;
const RELAND = String.raw`re-?(?:land|commit|appl[yi]|submit|instat|introduc)\w*|un-?revert\w*|restor(?:e|es|ing)|bring(?:s|ing)? back|roll(?:ing)?[ -]forward|re-?do(?:ing)?`;
const VERB = new RegExp(String.raw`\b(?:(${REVERT}|(?<=^|\n|also |I |I've )reverted)|${RELAND})\b`, "gi");
/** After one of these, a reference is a reason or a remark, and no longer the verb's object. */
const ASIDE =
  /\b(?:after|as|because|before|broke\w*|break\w*|by|caus\w+|due|fix\w*|for|now|once|see|since|so|until|was|were|when|which|while|with|reverted)\b|[.;!?]\s|\n\s*\n/i;
/** Before a verb, these make it a plan, a condition or a tale. */
const NOT_DONE = /\b(?:be|can|could|if|may|might|not|n't|should|will|would|the|a|was|than|of|'ll)\s+(?:\w+ly\s+)?$/i;
/** After these, the word is what the commit does; in "Plan reverts" or "a filed revert" it is only its topic. */
const LEADS_IN =
  /(?:^|[\n\]:.,;!(-]|\b(?:\w+ly|and|also|just|partial|temporary|speculative|manual|full|let's|I|I'm|(?:try|attempt|need|have|going)\w* to|this(?: \w+){0,3}))\s*$/i;
const FOLLOW_UP =
  /\b(?:fix\w*|follow(?:ing|s)?[ -]?(?:up|on)s?|after|unbreak\w*|broke\w*|break\w*|regress\w*|introduced|address\w*|miss(?:ed|ing)|forgot\w*|amend\w*|correct\w*|repair\w*|xfail\w*|disabl\w+|fail\w*|post-commit|diff(?=:))\b/i;
const PARTIAL =
  /\b(?:partial|partially|partly|mostly)[\s-]+(?:revert|back|undo|roll)|\brevert\w*\s(?:\S+\s){0,2}\(?partially\b|\b(?:revert\w*|out|undo\w*)\s(?:\S+\s){0,4}?(?:parts?|portions?|half|bits|pieces?|some|most)\s(?:of|from|in)\b/i;
const RETRY =
  /\b(?:(?:take|try|attempt|round) #?(?:\d|two|three)|(?:second|third|2nd|3rd) (?:try|attempt|time)|again)\b/i;

/** A quoted title runs to the line's last quotation mark, since titles nest; or to its end, when it was cut off. */
const QUOTATION = /["“](?:[^\n]*["”]|[^\n"]*\n[^\n"]*"|[^\n]*)/g;
const OLD_MESSAGE =
  /\b(?:original|previous|old)\s+(?:commit\s+)?(?:message|description|summary|log)\b[^\n]{0,20}(?::|\n)|^--- Reverse-merging/im;

const blank = (text: string): string => " ".repeat(text.length);

interface Verb {
  claim: "reverts" | "relands";
  index: number;
  end: number;
}

function verbsIn(text: string): Verb[] {
  return [...text.matchAll(VERB)]
    .filter(({ index }) => !NOT_DONE.test(text.slice(Math.max(0, index - 30), index)))
    .map((match) => ({
      claim: match[1] ? "reverts" : "relands",
      index: match.index,
      end: match.index + match[0].length,
    }));
}

function claimAt(text: string, verbs: Verb[], index: number): LinkKind | null {
  const verb = verbs.findLast(({ end }) => end <= index);
  if (verb && index - verb.end < 600 && !ASIDE.test(text.slice(verb.end, index))) return verb.claim;
  const before = text
    .slice(Math.max(0, index - 200), index)
    .split(/[.!?]\s|\n\s*\n/)
    .at(-1);
  const after = text.slice(index, index + 200).split(/[.!?]\s|\n\s*\n/)[0];
  return FOLLOW_UP.test(`${before} ${after}`) ? "follows" : null;
}

/** `Reland: [X] Title (take 2)` names `[X] Title`, with or without quotation marks. */
function unquotedTitle(subject: string, verb: Verb | undefined): string {
  const title = verb ? subject.slice(verb.end) : subject;
  const [first] = findReferences(title);
  const skip = first && /^\W*(?:(?:of|commit)\W*)?$/.test(title.slice(0, first.index)) ? first.end : 0;
  return title.slice(skip).replace(RETRY, "");
}

/** Reads what a commit message says about other commits. */
export function readWording({ subject, body }: Message): Wording {
  const ownSubject = subject.replace(/\(#\d+\)$/, "");
  const whole = `${ownSubject}\n${/^[a-z]/.test(body) ? "" : "\n"}${body}`
    .slice(0, MAX_MESSAGE)
    .replace(SVN_TRAILER, blank)
    .replace(REVIEW_TRAILER, blank);
  const quotations = [...whole.matchAll(QUOTATION)];
  const unquoted = whole.replace(QUOTATION, blank);
  const own = unquoted.slice(0, OLD_MESSAGE.exec(unquoted)?.index);
  const verbs = verbsIn(own);
  const claim = (index: number): LinkKind | null => (index < own.length ? claimAt(own, verbs, index) : null);

  const mentions = findReferences(whole).map(({ names, repository, index, end }): Mention => {
    const said = unquoted[index] === " " ? null : claim(index);
    // Only "revert" or "reland" makes a bare number a pull request's: most are years, sizes and builds.
    const bare = said && said !== "follows" && /^\d+$/.exec(whole.slice(index, end));
    return { names: bare ? [...names, `#${bare[0]}`] : names, repository, claim: said };
  });
  for (const { 0: quotation, index } of quotations) {
    for (const title of new Set([quotation, ...quotation.split(/["”],? (?:and )?["“]/)])) {
      mentions.push({ names: [titleName(title)], claim: claim(index) });
    }
  }
  const stated = verbs.find(({ index }) => LEADS_IN.test(own.slice(Math.max(0, index - 40), index)));
  const inSubject = stated && stated.index < ownSubject.length ? stated : undefined;
  mentions.push({ names: [titleName(unquotedTitle(ownSubject, inSubject))], claim: inSubject?.claim ?? null });

  return {
    announces: stated?.claim ?? null,
    hints: verbs.length > 0 || /\breverted\b/i.test(own) || RETRY.test(own),
    partial: PARTIAL.test(own),
    mentions,
  };
}
