import { decide, undoDecision } from "@/lib/api/incidents";
import { diagnosePaste } from "@/lib/api/paste";
import { uploadBuild } from "@/lib/api/uploads";
import { p95Of, type Cell } from "../measure";
import { at } from "../simulator/dice";
import { stepsOf } from "../simulator/logs";
import type { Stage } from "./stage";

const ROUNDS = 20;

export function sampleLog({ heldBack }: Stage): string {
  return at(
    heldBack.flatMap((build) => (build.faults.length > 0 && stepsOf(build).at(-1)?.log) || []),
    0,
  );
}

/** The writes that people make all day. Those that change a setting store one row. */
export async function timeWrites(stage: Stage): Promise<Cell[][]> {
  const { api } = stage.product;
  const { incidents, commits } = stage.samples;
  const body = sampleLog(stage);
  const decisions: number[] = [];
  const writes: Record<string, (round: number) => Promise<unknown>> = {
    "POST /incidents/:id/decisions": async (round) =>
      decisions.push((await api(decide, { id: at(incidents, round), decision: { kind: "claim" } })).decisionId),
    "DELETE /decisions/:id": (round) => api(undoDecision, { id: at(decisions, round) }),
    "POST /paste": () => api(diagnosePaste, {}, { body }),
    "POST /uploads": (round) =>
      api(uploadBuild, { builder: "nightly", revision: at(commits, round), result: "failure" }, { body }),
  };
  const rows: Cell[][] = [];
  for (const [name, write] of Object.entries(writes)) rows.push([name, await p95Of(ROUNDS, write)]);
  return rows;
}
