import { uniq } from "es-toolkit";
import type { FailureKind } from "@/lib/parse/failure";
import type { IncidentClass } from "../verdict";
import { isFlip } from "./ranges";
import type { Onset } from "./rates";
import type { Remedy } from "./remedy";
import type { Breakage, Shape } from "./types";
import { isDeterministic } from "./units";

/** So many bots can flake within one range by chance. */
const CHANCE_SIGHTINGS = 2;

export interface Classified {
  class: IncidentClass;
  reasons: string[];
}

export interface ClassEvidence {
  shape: Shape["kind"];
  kind: FailureKind;
  breakages: Breakage[];
  onset: Onset | null;
  remedy: Remedy | null;
  /** The failure plainly points at one commit of its range. */
  suspected: boolean;
  markedFlaky: boolean;
  /** A bisection or a person has named its commit. */
  proven: boolean;
}

export const sightingsOf = (breakages: Breakage[]): number =>
  new Set(breakages.flatMap(({ failedBuildIds }) => failedBuildIds)).size;

/** The one worker on which it fails, if its builder passes on others. */
function faultyWorker(breakages: Breakage[]): string | null {
  const [worker, ...others] = uniq(breakages.flatMap(({ workers }) => workers));
  const passesElsewhere = breakages.every(({ nextPass }) => !nextPass || (nextPass.worker ?? worker) !== worker);
  const passes = uniq(breakages.flatMap(({ nextPass }) => nextPass?.id ?? [])).length;
  const convincing = breakages.some(isFlip) || (passes > 0 && sightingsOf(breakages) >= 3);
  return worker !== undefined && others.length === 0 && passesElsewhere && convincing ? worker : null;
}

/** Where a failure stopped with no commit to explain it, the machine may have been why. */
function machineToBlame({ breakages, remedy }: ClassEvidence): Classified | null {
  if (remedy?.basis === "link") return null;
  const cleaned = breakages.every(({ nextPass, lastFailure }) => nextPass?.clean && !lastFailure.clean);
  if (cleaned && (breakages.some(isFlip) || remedy?.basis !== "content")) {
    return { class: "stale-build", reasons: ["It passed once the build folder was cleaned."] };
  }
  const worker = faultyWorker(breakages);
  if (!worker) return null;
  return { class: "infrastructure", reasons: [`It fails only on ${worker}; other workers of the same builder pass.`] };
}

function intermittent({ breakages, onset, proven }: ClassEvidence): Classified {
  const reasons = [
    breakages.some(isFlip)
      ? "It both passed and failed at one commit."
      : "It passes and fails with no commit to explain it.",
  ];
  if (onset) {
    const rate = `It fails in about ${Math.round(onset.rate * 100)}% of builds, and in none of the ${onset.passes.length} before.`;
    return { class: "intermittent", reasons: [...reasons, rate] };
  }
  return proven
    ? { class: "intermittent", reasons }
    : { class: "flaky", reasons: [...reasons, "It has no known start."] };
}

/** Some commit always resembles a failure, so a likely culprit counts only with a second witness: a fix, or a bot. */
function wentAwayUnexplained({ breakages, remedy, suspected }: ClassEvidence): boolean {
  const explained =
    remedy?.basis === "link" || (suspected && (remedy?.basis === "content" || sightingsOf(breakages) > 1));
  const blips = breakages.every(({ nextPass, failedBuildIds }) => nextPass && failedBuildIds.length === 1);
  return blips && sightingsOf(breakages) <= CHANCE_SIGHTINGS && !explained;
}

/** Flakes and machines are never a commit's fault. */
export function classify(evidence: ClassEvidence): Classified {
  const { shape, kind, breakages, proven } = evidence;
  if (evidence.markedFlaky) return { class: "flaky", reasons: ["A person marked it flaky."] };
  if (shape === "machine" && !proven)
    return { class: "infrastructure", reasons: ["The machine failed, not the code."] };
  const machine = proven ? null : machineToBlame(evidence);
  if (machine) return machine;
  if (shape === "intermittent") return intermittent(evidence);
  const sightings = sightingsOf(breakages);
  if (wentAwayUnexplained(evidence) && !proven && !isDeterministic(kind)) {
    return { class: "flaky", reasons: ["It never failed twice in a row, and passed with no commit to explain it."] };
  }
  const strain = kind === "infra" ? ["It began in one range on several workers."] : [];
  return {
    class: "regression",
    reasons: [...strain, sightings === 1 ? "It has failed in one build." : `It has failed in ${sightings} builds.`],
  };
}
