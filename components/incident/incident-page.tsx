"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useMarkSeen } from "@/components/incidents/seen";
import { paths } from "@/components/ui/paths";
import { Query } from "@/components/ui/states";
import { useTitle } from "@/components/ui/use-title";
import { useApi } from "@/lib/api/hooks";
import { getIncident, type Incident } from "@/lib/api/incidents";
import { isRegression } from "@/lib/triage/verdict";
import { BisectionSection } from "./bisection/bisection-section";
import { BotsSection } from "./bots-section";
import { ChainSection } from "./chain-section";
import { DecisionProvider } from "./decisions/decisions";
import { EvidenceSection } from "./evidence-section";
import { GridSection } from "./grid/grid-section";
import { Heading } from "./heading";
import { HistorySection } from "./history-section";
import { RecommendationSection } from "./recommendation-section";
import { ReproduceSection } from "./reproduce-section";
import { RevertLauncher } from "./revert/launcher";
import { SuspectsSection } from "./suspects-section";
import { TestsSection } from "./tests-section";

const COLUMNS = "grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,4fr)_minmax(0,3fr)]";
const STACK = "flex min-w-0 flex-col gap-4";

function IncidentView({ incident }: { incident: Incident }) {
  useTitle(`#${incident.id} ${incident.cause.message}`);
  useMarkSeen(incident);
  return (
    <DecisionProvider incident={incident}>
      <Heading incident={incident} />
      <div className={COLUMNS}>
        <SuspectsSection incident={incident} />
        <RecommendationSection incident={incident} />
        <EvidenceSection incident={incident} />
        <ReproduceSection incident={incident} />
      </div>
      <GridSection incident={incident} />
      <div className={COLUMNS}>
        <div className={STACK}>
          {isRegression(incident.class) && <BisectionSection incident={incident} />}
          <BotsSection incident={incident} />
        </div>
        <div className={STACK}>
          <ChainSection incident={incident} />
          <HistorySection incident={incident} />
          {incident.testCount > 1 && <TestsSection incident={incident} />}
        </div>
      </div>
      <RevertLauncher incident={incident} />
    </DecisionProvider>
  );
}

export function IncidentPage({ id }: { id: number }) {
  const router = useRouter();
  const query = useApi(getIncident, { id });
  // An answer kept from before a merge was undone must not send the reader away again.
  const currentId = query.isFetchedAfterMount ? query.data?.id : undefined;
  useEffect(() => {
    if (currentId !== undefined && currentId !== id) router.replace(paths.incident(currentId));
  }, [currentId, id, router]);
  return (
    <Query query={query} what="the incident">
      {(incident) => <IncidentView key={incident.id} incident={incident} />}
    </Query>
  );
}
