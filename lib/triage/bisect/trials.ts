import { BASE, type Outcome, type Trial } from "./search";

export interface ProbeRecord {
  sha: string;
  origin: "fleet" | "manual" | "local" | "forced";
  outcome: Outcome;
}

/**
 * Probes as the search takes them. Only the machine in use, the bot or someone's own, gives fresh trials: a pass on
 * one and a failure on the other may differ by the machine alone. Someone's own, once left, goes on counting only if
 * it has shown both outcomes.
 */
export function trialsOf(order: string[], probes: ProbeRecord[]): Trial[] {
  const indexes = new Map(order.map((sha, index) => [sha, index]));
  const isOwn = ({ origin }: ProbeRecord): boolean => origin === "manual" || origin === "local";
  const isForcing = probes.findLast(({ origin }) => origin !== "fleet")?.origin === "forced";
  const ownOutcomes = new Set(probes.filter(isOwn).map(({ outcome }) => outcome));
  const isOwnProven = ownOutcomes.has("pass") && ownOutcomes.has("fail");
  return probes
    .filter((probe) => !isOwn(probe) || !isForcing || isOwnProven || probe.outcome === "skip")
    .map((probe) => ({
      index: indexes.get(probe.sha) ?? BASE,
      outcome: probe.outcome,
      fresh: isForcing ? probe.origin === "forced" : isOwn(probe),
    }));
}
