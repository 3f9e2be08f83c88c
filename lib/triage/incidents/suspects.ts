import { REVERT_PROBABILITY } from "../recommend";
import type { Ranking } from "../suspects";
import type { Details } from "./details";

const SUSPECTS_KEPT = 50;
/** Below this, naming a commit in the list of incidents would mislead more than help. */
const WORTH_NAMING = 0.1;

export interface Marks {
  proof: { sha: string; mark: "verified" | "confirmed" } | null;
  cleared: string[];
  outlived: string[];
}

export type Suspects = Pick<Details, "suspects" | "noneOfThese" | "otherChanges">;

export const NOBODY: Suspects = { suspects: [], noneOfThese: 1, otherChanges: [] };

const PROOFS = { verified: "a bisection saw it fail and its parent pass", confirmed: "confirmed by a person" };
const DISPROOFS = { cleared: "cleared by a person", outlived: "it was reverted, and the failure stayed" };

/** A ranking, with what people, bisections and reverts have settled. */
export function markSuspects(ranking: Ranking | null, marks: Marks): Suspects {
  const { proof } = marks;
  const ranked = ranking?.suspects ?? [];
  const open = ranked
    .filter(({ sha }) => sha !== proof?.sha)
    .slice(0, SUSPECTS_KEPT)
    .map((suspect) => ({ ...suspect, probability: proof ? 0 : suspect.probability, mark: null }));
  const dismissed = (["outlived", "cleared"] as const).flatMap((mark) =>
    marks[mark]
      .filter((sha) => sha !== proof?.sha && (mark === "cleared" || !marks.cleared.includes(sha)))
      .map((sha) => ({ sha, probability: 0, reasons: [{ text: DISPROOFS[mark], effect: "against" as const }], mark })),
  );
  if (!proof)
    return { suspects: [...open, ...dismissed], noneOfThese: ranking?.none ?? 1, otherChanges: ranking?.others ?? [] };
  const reasons = [
    { text: PROOFS[proof.mark], effect: "for" as const },
    ...(ranked.find(({ sha }) => sha === proof.sha)?.reasons ?? []),
  ];
  return { suspects: [{ ...proof, probability: 1, reasons }, ...open, ...dismissed], noneOfThese: 0, otherChanges: [] };
}

export function topSuspect({ suspects: [top] }: Suspects): Details["suspects"][number] | undefined {
  return top && top.probability >= WORTH_NAMING ? top : undefined;
}

/** The top suspect is very likely, and for a reason other than being alone in the range. */
export function isPointedAt({ suspects: [top] }: Suspects): boolean {
  return !!top && top.probability >= REVERT_PROBABILITY && top.reasons.some(({ effect }) => effect === "for");
}
