import type { Metadata } from "next";
import { idInPath, type PageWithId } from "@/app/id-in-path";
import { readAhead } from "@/app/read-ahead";
import { IncidentPage } from "@/components/incident/incident-page";
import { getIncident, getIncidentGrid } from "@/lib/api/incidents";
import { listIncidentReproductions } from "@/lib/api/reproduction";

export const metadata: Metadata = { title: "Incident" };

export default async function Page(props: PageWithId) {
  const id = await idInPath(props);
  for (const endpoint of [getIncident, listIncidentReproductions, getIncidentGrid]) readAhead(endpoint, { id });
  return <IncidentPage key={id} id={id} />;
}
