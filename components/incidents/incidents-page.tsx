"use client";

import { uniqBy } from "es-toolkit";
import { CheckCheck, CircleCheck, Hourglass } from "lucide-react";
import dynamic from "next/dynamic";
import { useQueryState } from "nuqs";
import { SyncProgress } from "@/components/sources/sync-progress";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/section";
import { Empty, LoadMore, Query } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useDebounced } from "@/components/ui/use-debounced";
import { useTitle } from "@/components/ui/use-title";
import { useApi, useApiPages } from "@/lib/api/hooks";
import { INCIDENT_TABS, listIncidents, type IncidentTab } from "@/lib/api/incidents";
import { listSources, type Source } from "@/lib/api/sources";
import { counted } from "@/lib/triage/figures";
import { Filters, tabParser, useFilters } from "./filters";
import { IncidentTable } from "./incident-table";
import { useNews } from "./seen";

const FirstRun = dynamic(() => import("@/components/first-run/first-run").then((module) => module.FirstRun));

const TABS = {
  open: { title: "Broken", hint: "One row per cause, worst first.", none: "Nothing is broken" },
  flaky: { title: "Flaky", hint: "Failures that come and go, and are no commit's fault.", none: "No test is flaking" },
  infrastructure: {
    title: "Infrastructure",
    hint: "Lost workers, full disks and stale build folders.",
    none: "No machine is at fault",
  },
  ended: { title: "Ended", hint: "Fixed, reverted or disabled, newest first.", none: "No incident has ended yet" },
};

function NoIncidents({ tab, sources }: { tab: IncidentTab; sources: Source[] }) {
  const [filters, setFilters] = useFilters();
  if (Object.values(filters).some((value) => value !== null)) {
    return (
      <Empty title="No incident in this tab matches">
        <Button className="mt-1" onClick={() => void setFilters(null)}>
          Clear the filters
        </Button>
      </Empty>
    );
  }
  if (sources.some(({ health }) => health !== "ok")) {
    return (
      <Empty icon={Hourglass} title="Nothing found so far">
        Not every source is up to date. Incidents appear here as their builds are read.
      </Empty>
    );
  }
  return (
    <Empty icon={CircleCheck} title={TABS[tab].none}>
      This page updates by itself. <Link href="/bots">See the bots</Link>.
    </Empty>
  );
}

function IncidentList({ sources }: { sources: Source[] }) {
  const [tab, setTab] = useQueryState("tab", tabParser);
  const filters = useDebounced(useFilters()[0]);
  const given = Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== null));
  const list = useApiPages(listIncidents, { ...given, tab }, { keepPrevious: true });
  const counts = list.data?.pages[0]?.counts;
  // An incident that moves between two pages while they are read would be in both.
  const incidents = uniqBy(list.data?.pages.flatMap(({ items }) => items) ?? [], ({ id }) => id);
  const { newsOf, markAllSeen } = useNews(list.dataUpdatedAt);
  const news = incidents.map(newsOf).filter((kind) => kind !== null);
  const newCount = news.filter((kind) => kind === "new").length;
  useTitle(`${newCount > 0 ? `(${newCount} new) ` : ""}Incidents`);

  const seenButton = news.length > 0 && (
    <Button size="sm" icon={CheckCheck} onClick={markAllSeen}>
      Mark {newCount > 0 ? counted(newCount, "new incident") : "changes"} as seen
    </Button>
  );
  return (
    <>
      <PageHeader title="Incidents" hint={TABS[tab].hint} actions={<Filters sources={sources} />} />
      <SyncProgress />
      <Tabs
        label="Kind of incident"
        tabs={INCIDENT_TABS.map((value) => ({ value, title: TABS[value].title, count: counts?.[value] }))}
        value={tab}
        onChange={setTab}
        actions={seenButton}
      >
        <Card aria-busy={list.isPlaceholderData} className="overflow-hidden">
          <Query query={list} what="the incidents">
            {() =>
              incidents.length > 0 ? (
                <IncidentTable incidents={incidents} newsOf={newsOf} />
              ) : (
                <NoIncidents tab={tab} sources={sources} />
              )
            }
          </Query>
          <LoadMore query={list} />
        </Card>
      </Tabs>
    </>
  );
}

export function IncidentsPage() {
  const sources = useApi(listSources, {}).data?.items;
  return sources?.length === 0 ? <FirstRun /> : <IncidentList sources={sources ?? []} />;
}
