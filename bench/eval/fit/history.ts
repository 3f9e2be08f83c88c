import type { CommitFacts } from "@/lib/triage/commit";
import type { Model, SuspectsQuery } from "@/lib/triage/suspects";
import { studyRange } from "@/lib/triage/suspects/range";
import { findingsOf, FITTED_SIGNALS } from "@/lib/triage/suspects/signals";
import { queryOf, readLabelled } from "../cases";
import { fitNeutral, fitWeights, type Choice } from "./regression";

export interface Case {
  query: SuspectsQuery;
  culprit: CommitFacts;
  time: number;
  choice: Choice;
}

const signals = Object.entries(FITTED_SIGNALS);

export function readCases(path: string): Case[] {
  return readLabelled(path).map((labelled) => {
    const index = labelled.candidates.findIndex(({ sha }) => sha === labelled.culprit);
    const culprit = labelled.candidates[index];
    if (!culprit) throw new Error(`${labelled.id} does not hold its culprit.`);
    const query = queryOf(labelled);
    const range = studyRange(query);
    const rows = range.profiles.map((profile) => {
      const strengths = new Map(findingsOf(profile, range).map(({ name, strength }) => [name, strength]));
      return signals.map(([name]) => strengths.get(name) ?? 0);
    });
    return { query, culprit, time: Date.parse(culprit.time), choice: { rows, culprit: index } };
  });
}

export function fitModel(cases: Case[]): Model {
  const choices = cases.map(({ choice }) => choice);
  const weights = fitWeights(
    choices,
    signals.map(([, { weight }]) => weight),
  );
  const rounded = (value = 0): number => Number(value.toFixed(2));
  return {
    weights: Object.fromEntries(signals.map(([name], column) => [name, rounded(weights[column])])),
    neutral: rounded(fitNeutral(choices, weights)),
  };
}
