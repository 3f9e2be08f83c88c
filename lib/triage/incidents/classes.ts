import { uniq } from "es-toolkit";
import type { FailureKind } from "@/lib/parse/failure";
import type { IncidentClass } from "../verdict";
import { isFlip } from "./ranges";
import type { Onset } from "./rates";
import type { Remedy } from "./remedy";
import type { Breakage, Shape } from "./types";
import { isDeterministic } from "./units";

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
  if (remedy?.evident) return null;
  const cleaned = breakages.every(({ nextPass, lastFailure }) => nextPass?.clean && !lastFailure.clean);
  if (cleaned && (breakages.some(isFlip) || !remedy?.sha)) {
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

/** Flakes and machines are never a commit's fault. */
export function classify(evidence: ClassEvidence): Classified {
  const { shape, kind, breakages, remedy, proven } = evidence;
  if (evidence.markedFlaky) return { class: "flaky", reasons: ["A person marked it flaky."] };
  if (shape === "machine" && !proven)
    return { class: "infrastructure", reasons: ["The machine failed, not the code."] };
  const machine = proven ? null : machineToBlame(evidence);
  if (machine) return machine;
  if (shape === "intermittent") return intermittent(evidence);
  const sightings = sightingsOf(breakages);
  const wentAway = sightings === 1 && breakages.every(({ nextPass }) => nextPass);
  if (wentAway && !proven && !remedy?.evident && !remedy?.sha && !isDeterministic(kind)) {
    return { class: "flaky", reasons: ["It failed once, and then passed with no commit to explain it."] };
  }
  const strain = kind === "infra" ? ["It began in one range on several workers."] : [];
  return {
    class: "regression",
    reasons: [...strain, sightings === 1 ? "It has failed in one build." : `It has failed in ${sightings} builds.`],
  };
}
