import { clamp } from "es-toolkit";
import { connectToGitHub, setbackOf } from "@/lib/act/github/client";
import type { Draft } from "@/lib/act/github/draft";
import { readPost, remoteStateOf } from "@/lib/act/github/look";
import { incidentOfFiling } from "@/lib/db/filings";
import type { Filing } from "@/lib/db/generated/client";
import { requestFetch } from "@/lib/db/repositories";
import type { FilingContext } from "./send";

const PAUSE_MS = { least: 60_000, most: 3_600_000 };

/** Watches what was filed, less often as it ages, until its incident has ended. */
export async function followFiling(
  { db, signal, timeoutMs }: FilingContext,
  filing: Filing,
  draft: Draft,
): Promise<void> {
  let { remoteState } = filing;
  let problem: string | null = null;
  let next = Date.now() + clamp((Date.now() - filing.confirmedAt.getTime()) / 10, PAUSE_MS.least, PAUSE_MS.most);
  try {
    if (filing.number !== null && remoteState !== "merged") {
      remoteState = remoteStateOf(await readPost(connectToGitHub(signal, timeoutMs), draft, filing.number));
    }
  } catch (error) {
    signal.throwIfAborted();
    const setback = setbackOf(error);
    problem = setback.problem;
    next = Math.max(next, setback.notBefore);
  }
  if (remoteState === "merged" && filing.remoteState !== "merged") {
    await requestFetch(db, (await db.branch.findUniqueOrThrow({ where: { id: draft.branchId } })).repositoryId);
  }
  const incident = await incidentOfFiling(db, filing);
  const nextCheckAt = !incident || incident.endedAt ? null : new Date(next);
  await db.filing.updateMany({
    where: { id: filing.id },
    data: { remoteState, problem, greenAt: incident?.endedAt, nextCheckAt },
  });
}
