import { sortBy, sumBy, uniqBy } from "es-toolkit";
import { alternativesTo } from "./alternatives";
import fitted from "./fitted.json";
import type { Profile } from "./profile";
import { studyRange, type Range } from "./range";
import { findingsOf } from "./signals";
import type { Ranking, Reason, SuspectsQuery } from "./types";

export * from "./types";

export interface Model {
  /** By signal. One that is absent keeps the weight that it is declared with. */
  weights: Record<string, number>;
  /** The score at which the evidence makes a commit neither more nor less likely. */
  neutral: number;
}

/** The chance that the evidence misleads altogether, so that nothing is ever certain or impossible. */
const DOUBT = 0.01;
const MAX_REASONS = 5;
const LEAST_WORTH_TELLING = 0.4;

function judge(profile: Profile, range: Range, { weights }: Model): { score: number; reasons: Reason[] } {
  const findings = findingsOf(profile, range).map(({ name, weight, strength, reason, about }) => ({
    text: reason,
    about: about ?? name,
    worth: strength * (weights[name] ?? weight),
  }));
  const worthTelling = findings.flatMap(({ text, about, worth }) =>
    text !== null && Math.abs(worth) >= LEAST_WORTH_TELLING ? [{ text, about, worth }] : [],
  );
  const told = uniqBy(worthTelling, ({ about }) => about);
  const against = told.filter(({ worth }) => worth < 0).sort((a, b) => a.worth - b.worth);
  const inFavour = told.filter(({ worth }) => worth > 0).slice(0, MAX_REASONS - Math.sign(against.length));
  return {
    score: sumBy(findings, ({ worth }) => worth),
    reasons: [...inFavour, ...against]
      .slice(0, MAX_REASONS)
      .map(({ text, worth }) => ({ text, effect: worth > 0 ? "for" : "against" })),
  };
}

/**
 * Weighs each candidate against the evidence; their order makes no difference. The commits share one prior however
 * many they are, and the evidence multiplies each one's part of it, so a poor match loses to "none of these" even
 * when it stands alone.
 */
export function rankSuspects(query: SuspectsQuery, model: Model = fitted): Ranking {
  const range = studyRange(query);
  const { others, none } = alternativesTo(query, range.clues);
  const share = 1 / range.profiles.length;
  const commits = sortBy(range.profiles, [({ commit }) => commit.sha]).map((profile) => {
    const { score, reasons } = judge(profile, range, model);
    return { sha: profile.commit.sha, reasons, odds: share * Math.exp(score - model.neutral) };
  });
  const alternatives = none + sumBy(others, ({ odds }) => odds);
  const total = alternatives + sumBy(commits, ({ odds }) => odds);
  const totalBefore = alternatives + Math.sign(commits.length);
  const probabilityOf = (odds: number, before = odds): number =>
    ((1 - DOUBT) * odds) / total + (DOUBT * before) / totalBefore;
  return {
    suspects: commits
      .map(({ sha, reasons, odds }) => ({ sha, probability: probabilityOf(odds, share), reasons }))
      .sort((a, b) => b.probability - a.probability),
    others: others
      .map(({ change, odds }) => ({ ...change, probability: probabilityOf(odds) }))
      .sort((a, b) => b.probability - a.probability),
    none: probabilityOf(none),
  };
}
