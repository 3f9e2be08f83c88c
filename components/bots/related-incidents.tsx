"use client";

import { IncidentTable } from "@/components/incidents/incident-table";
import { Section } from "@/components/ui/section";
import { LoadMore } from "@/components/ui/states";
import type { InputOf } from "@/lib/api/client";
import { useApiPages } from "@/lib/api/hooks";
import { listIncidents } from "@/lib/api/incidents";

/** The incidents that pass a filter, as a section; nothing where there are none. */
export function RelatedIncidents({ title, filter }: { title: string; filter: InputOf<typeof listIncidents> }) {
  const query = useApiPages(listIncidents, { limit: 5, ...filter });
  const incidents = query.data?.pages.flatMap(({ items }) => items) ?? [];
  if (incidents.length === 0) return null;
  return (
    <Section title={title} flush>
      <IncidentTable incidents={incidents} />
      <LoadMore query={query} />
    </Section>
  );
}
