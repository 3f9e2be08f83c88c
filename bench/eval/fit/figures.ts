import { meanBy, sortBy, uniqBy } from "es-toolkit";
import { assess, type Trial } from "@/lib/triage/bisect";
import { priorsOf } from "@/lib/triage/bisect/priors";
import type { CommitFacts } from "@/lib/triage/commit";
import { rankSuspects, type Model, type Suspect } from "@/lib/triage/suspects";
import { searchBetweenSureEnds } from "../bisect";
import type { Case } from "./history";

export interface Random {
  fraction: () => number;
  shuffled: <T>(items: T[]) => T[];
}

/** A case with the model to judge it by. */
export interface Trialled {
  given: Case;
  model: Model;
}

type Figures = Record<string, number>;

const CONFIDENT = 0.9;
const share = <T>(items: T[], holds: (item: T) => boolean): number => meanBy(items, (item) => Number(holds(item)));

function figuresOf(results: { suspects: Suspect[]; culprit: string }[]): Figures {
  const tops = results.map(({ suspects, culprit }) => ({
    rank: suspects.findIndex(({ sha }) => sha === culprit) + 1 || Infinity,
    claimed: suspects[0]?.probability ?? 0,
  }));
  const confident = tops.filter(({ claimed }) => claimed >= CONFIDENT);
  return {
    claimed: meanBy(tops, ({ claimed }) => claimed),
    ...Object.fromEntries([1, 3, 5].map((most) => [`top${most}`, share(tops, ({ rank }) => rank <= most)])),
    confident: confident.length / tops.length,
    confidentRight: share(confident, ({ rank }) => rank === 1),
  };
}

export function rankingFigures(trials: Trialled[]): Figures {
  return figuresOf(
    trials.map(({ given, model }) => ({ ...rankSuspects(given.query, model), culprit: given.culprit.sha })),
  );
}

/** A case's innocent commits, and then those of the cases nearest in time. */
function innocentsNear(given: Case, all: Case[], count: number, random: Random): CommitFacts[] {
  const nearest = sortBy(all, [({ time }) => Math.abs(time - given.time)]).slice(0, count);
  const pool = uniqBy(
    [given, ...nearest].flatMap(({ query }) => random.shuffled(query.candidates)),
    ({ sha }) => sha,
  );
  return pool.filter(({ sha }) => sha !== given.culprit.sha).slice(0, count);
}

export function figuresAtSize(trials: Trialled[], size: number, random: Random): Figures {
  const all = trials.map(({ given }) => given);
  return figuresOf(
    trials.map(({ given, model }) => {
      const candidates = [given.culprit, ...innocentsNear(given, all, size - 1, random)];
      return { ...rankSuspects({ ...given.query, candidates }, model), culprit: given.culprit.sha };
    }),
  );
}

/** With "none of these" on, how often a commit is called with confidence: the culprit if present, or else any. */
export function figuresWithNone(trials: Trialled[], size: number, random: Random): Figures {
  const all = trials.map(({ given }) => given);
  const tops = (isPresent: boolean): number[] =>
    trials.map(({ given, model }) => {
      const innocents = innocentsNear(given, all, size, random);
      const candidates = isPresent ? innocents.with(0, given.culprit) : innocents;
      const [top] = rankSuspects({ ...given.query, candidates, noneOfThese: true }, model).suspects;
      return top && (!isPresent || top.sha === given.culprit.sha) ? top.probability : 0;
    });
  return {
    culpritCalled: share(tops(true), (claimed) => claimed >= CONFIDENT),
    calledInItsAbsence: share(tops(false), (claimed) => claimed >= CONFIDENT),
  };
}

export function bisectFigures(trials: Trialled[], failRate: number, random: Random): Figures {
  const atTip = { runs: 10, failed: Math.round(10 * failRate) };
  const searches = trials.map(({ given, model }) => {
    const order = random.shuffled(given.query.candidates).map(({ sha }) => sha);
    const culprit = order.indexOf(given.culprit.sha);
    const priors = priorsOf(order, rankSuspects(given.query, model).suspects);
    for (const probes: Trial[] = []; ;) {
      const { step } = assess(searchBetweenSureEnds(priors, atTip, probes));
      if (step.kind !== "probe")
        return { builds: probes.length, right: step.kind === "verified" && step.index === culprit };
      const failed = step.index >= culprit && random.fraction() < failRate;
      probes.push({ index: step.index, outcome: failed ? "fail" : "pass", fresh: true });
    }
  });
  return { right: share(searches, ({ right }) => right), builds: meanBy(searches, ({ builds }) => builds) };
}
