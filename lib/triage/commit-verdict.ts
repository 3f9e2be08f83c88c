import { counted, percent } from "./figures";

export const BOT_VERDICTS = ["new-failures", "failed-before", "unknown", "building", "waiting", "passed"] as const;
export type BotVerdict = (typeof BOT_VERDICTS)[number];

/** From these probabilities on, a commit is called a suspect, and the culprit. */
export const SUSPECTED = 0.05;
const CULPRIT = 0.9;

export interface CommitVerdict {
  verdict: "culprit" | "suspect" | "pending" | "clear";
  answer: string;
}

/** "Did I break it?" Only incidents blame: a new failure in a build of many commits is not enough. */
export function judgeCommit(
  likeliest: { id: number; probability: number; open: boolean } | undefined,
  verdicts: BotVerdict[],
): CommitVerdict {
  if (likeliest && likeliest.probability >= SUSPECTED) {
    const incident = `incident ${likeliest.id} (${percent(likeliest.probability)})${likeliest.open ? "" : ", which has ended"}`;
    return likeliest.probability >= CULPRIT
      ? { verdict: "culprit", answer: `Very likely: it is the top suspect of ${incident}.` }
      : { verdict: "suspect", answer: `Perhaps: it is a suspect in ${incident}.` };
  }
  if (verdicts.length === 0) return { verdict: "pending", answer: "Not known yet: no bot has built this branch." };

  const count = (...kinds: BotVerdict[]): number => verdicts.filter((verdict) => kinds.includes(verdict)).length;
  const toCome = count("building", "waiting");
  const tally = [
    [count("passed"), "passed"],
    [count("failed-before"), "failed as before"],
    [count("new-failures"), "failed anew, which no incident puts down to it"],
    [count("unknown"), "failed with nothing to compare with"],
    [toCome, "still to come"],
  ] as const;
  const told = tally.flatMap(([n, what]) => (n > 0 ? `${counted(n, "bot")} ${what}` : [])).join("; ");
  if (toCome === verdicts.length) return { verdict: "pending", answer: `Not known yet: ${told}.` };
  if (toCome > 0) return { verdict: "pending", answer: `Not so far: ${told}.` };
  return { verdict: "clear", answer: `${count("passed") === verdicts.length ? "No" : "Nothing says so"}: ${told}.` };
}
