import { isEqual } from "es-toolkit";
import type { Db } from "@/lib/db/connection";
import { NO_END, readTail, type BreakageChanges, type Stretch } from "@/lib/db/incidents/lanes";
import { inOrder, placeOf, repeated } from "@/lib/triage/incidents/breakages";
import { least } from "@/lib/triage/incidents/ranges";
import type { Outcome } from "@/lib/triage/incidents/types";

/** A stretch of fewer commits than this is cheap to derive whole. */
const LONG_RED = 100;

/**
 * A bot that stays red for months would have all of that read again for each build. If its newest builds went just
 * as the one before them, its open breakages only grow. Gives null where that is not so.
 */
export async function changesByRepeating(
  tx: Db,
  branchId: number,
  { builderId, since, until }: Stretch,
  arrived: Outcome[],
  quiet: boolean,
): Promise<Omit<BreakageChanges, "restored"> | null> {
  const first = least(arrived.map(placeOf));
  if (until !== NO_END || first - since < LONG_RED || arrived.some(({ green, position }) => green || position === null))
    return null;
  const { outcomes, open } = await readTail(tx, branchId, builderId, first);
  const [last, ...builds] = inOrder(outcomes).slice(-arrived.length - 1);
  const isRepeat = (build: Outcome): boolean =>
    arrived.some(({ id }) => id === build.id) && isEqual(build.steps, last?.steps);
  if (!last || placeOf(last) <= since || builds.length !== arrived.length || !builds.every(isRepeat)) return null;
  const grown = open
    .filter(({ pending }) => pending !== "removed")
    .flatMap(({ id, builderId: _, fingerprint, pending, quiet: wasQuiet, ...old }) => {
      const breakage = repeated(old, last, builds);
      return breakage ? { id, added: { builderId, breakage, quiet: quiet && (wasQuiet || !pending) } } : [];
    });
  return { added: grown.map(({ added }) => added), removed: grown.map(({ id }) => id) };
}
