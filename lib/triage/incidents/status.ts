import { counted } from "../figures";
import { isRegression, type EndingKind, type IncidentClass, type IncidentState } from "../verdict";

export const ENDINGS: Record<EndingKind, string> = {
  fixed: "Fixed",
  reverted: "Reverted",
  "test-disabled": "Test disabled",
  recovered: "Recovered",
};

export interface Standing {
  class: IncidentClass;
  state: IncidentState;
  remedy: EndingKind | null;
  /** It both passes and fails. */
  intermittent: boolean;
  sightings: number;
  /** Builders on which it has not passed since. */
  unresolvedBuilders: number;
}

/** The state in words. */
export function statusOf({
  class: kind,
  state,
  remedy,
  intermittent,
  sightings,
  unresolvedBuilders,
}: Standing): string {
  if (kind === "flaky") {
    const what = `${intermittent ? "Intermittent" : "Flaky"}, seen ${counted(sightings, "time")}`;
    return state === "ended" ? `${what}; quiet since` : what;
  }
  const landed = remedy === "reverted" ? "Revert landed" : remedy === "test-disabled" ? "Test disabled" : "Fix landed";
  switch (state) {
    case "ended":
      return kind === "stale-build" ? "Passed after a clean build" : ENDINGS[remedy ?? "recovered"];
    case "fix-landed":
      return `${landed}, waiting for ${intermittent ? "enough passes" : counted(unresolvedBuilders, "slow bot")}`;
    case "failing-after-revert":
      return "Still failing after the revert";
    case "masked":
      return "Hidden by another failure of the same test";
    case "failing":
      return intermittent
        ? `Intermittent, seen ${counted(sightings, "time")}`
        : `Failing on ${counted(unresolvedBuilders, "bot")}`;
  }
}

export function tabOf({
  class: kind,
  state,
}: Pick<Standing, "class" | "state">): "open" | "flaky" | "infrastructure" | "ended" {
  if (isRegression(kind)) return state === "ended" ? "ended" : "open";
  return kind === "flaky" ? "flaky" : "infrastructure";
}

/** Later than any time in milliseconds. */
const STILL_GOING = 1e13;

/** Worst first: what nobody has dealt with, then by the bots it reaches. A build that fails hides every test. */
export function sortKeyOf(
  standing: Standing,
  facts: { stopsBuild: boolean; testCount: number; lastTime: number },
): number {
  if (tabOf(standing) !== "open") return facts.lastTime + (standing.state === "ended" ? 0 : STILL_GOING);
  const urgency = standing.state === "fix-landed" ? 0 : standing.state === "masked" || standing.intermittent ? 1 : 2;
  const reach = standing.unresolvedBuilders * (facts.stopsBuild ? 3 : 1);
  return urgency * 1e9 + reach * 1e5 + Math.min(facts.testCount, 1e5 - 1);
}
