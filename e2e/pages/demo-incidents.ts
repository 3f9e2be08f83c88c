import { BREAKS, PUSHES, type BreakName } from "@/e2e/lab/story/story";
import type { Product } from "@/e2e/support/product";
import { getIncident, listIncidents, type Incident } from "@/lib/api/incidents";
import { found } from "@/lib/errors";

/** The demo's incident for one of the lab's scripted breaks. */
export async function incidentOf({ api }: Product, name: BreakName): Promise<Incident> {
  const { items } = await api(listIncidents, { tab: "all", test: BREAKS[name].tests[0] });
  return api(getIncident, { id: found(items[0], `The incident of ${name}`).id });
}

/** The subject of a scripted change, up to where the lab fills in a pull request's number. */
export const subjectOf = (changeId: string) =>
  found(
    PUSHES.flatMap(({ changes }) => changes).find(({ id }) => id === changeId),
    changeId,
  ).subject.replace(/\{#.*/, "");
