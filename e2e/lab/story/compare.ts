import { mapValues } from "es-toolkit";
import type { Api } from "@/lib/api/client";
import { getIncident, listIncidents, listIncidentTests, type Incident } from "@/lib/api/incidents";
import { found } from "@/lib/errors";
import { FLAKY_TEST, type BreakName, type Truth } from "./story";
import { BUILDERS, type Break } from "./types";

export type ShownIncident = Incident & { tests: string[] };

export async function readIncidents(api: Api): Promise<ShownIncident[]> {
  const { items } = await api(listIncidents, { tab: "all" });
  return Promise.all(
    items.map(async ({ id }) => ({
      ...(await api(getIncident, { id })),
      tests: (await api(listIncidentTests, { id })).items.map(({ test }) => test),
    })),
  );
}

const isOf = ({ kind, tests }: Break, incident: ShownIncident): boolean =>
  tests.length === 0 ? incident.cause.kind === kind : tests.some((test) => incident.tests.includes(test));

export function incidentOf(incidents: ShownIncident[], truth: Truth, name: BreakName): ShownIncident {
  return found(
    incidents.find((incident) => isOf(truth[name], incident)),
    `The incident of ${name}`,
  );
}

/** What the product shows and what the story knows, in one shape. They are equal when the product is right. */
export function shownAndTrue(incidents: ShownIncident[], truth: Truth): { shown: unknown; true: unknown } {
  const others = incidents.filter((incident) => !Object.values(truth).some((scripted) => isOf(scripted, incident)));
  const shown = {
    breaks: mapValues(truth, (scripted) =>
      incidents
        .filter((incident) => isOf(scripted, incident))
        .map((incident) => ({
          kind: incident.cause.kind,
          class: incident.class,
          tests: incident.tests.toSorted(),
          bots: incident.bots.map(({ builder }) => builder.name).sort(),
          first: incident.suspects[0]?.commit.sha,
          ending: incident.ending && [incident.ending.kind, incident.ending.commit?.sha],
        })),
    ),
    others: others
      .map((incident) => ({
        class: incident.class,
        tests: incident.tests,
        blames: incident.topSuspect?.commit.subject,
      }))
      .sort((a, b) => a.class.localeCompare(b.class)),
  };
  const breaks = mapValues(truth, ({ kind, intermittent, tests, builders, culprit, ending }) => [
    {
      kind,
      class: intermittent ? "intermittent" : "regression",
      tests: tests.toSorted(),
      bots: builders.map((key) => BUILDERS[key]).sort(),
      first: culprit,
      ending: ending ? [ending.as, ending.by] : null,
    },
  ]);
  const blameless = [
    { class: "flaky", tests: [FLAKY_TEST], blames: undefined },
    { class: "infrastructure", tests: [], blames: undefined },
  ];
  return { shown, true: { breaks, others: blameless } };
}
