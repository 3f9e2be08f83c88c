import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { Section } from "@/components/ui/section";
import { ErrorNotice, Query } from "@/components/ui/states";
import { cancelBisection, getBisection, listBisections, type Bisection } from "@/lib/api/bisections";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import type { Incident } from "@/lib/api/incidents";
import { ProbabilityChart } from "./chart";
import { NextProbe, Probes } from "./probes";
import { Start } from "./start";

const STATES = {
  running: { word: "Running", tone: "accent" },
  verified: { word: "Verified", tone: "good" },
  inconclusive: { word: "Inconclusive", tone: "warn" },
  cancelled: { word: "Cancelled", tone: "neutral" },
} as const;

const MODES = { manual: "by hand", local: "from a terminal", forced: "with forced builds" };

function Standing({ bisection: { state, mode, builder, budget, startedBy } }: { bisection: Bisection }) {
  return (
    <>
      <Badge tone={STATES[state].tone}>{STATES[state].word}</Badge> {MODES[mode]}
      {builder && `, as ${builder.name}`}
      {budget && `, ${budget.used} of ${budget.limit} builds used`}, started by {startedBy}
    </>
  );
}

function Search({ bisection }: { bisection: Bisection }) {
  return (
    <>
      <p className="wrap-anywhere">
        <Prose text={bisection.summary} />
      </p>
      {bisection.error && <Notice tone="warn">{bisection.error}</Notice>}
      <ProbabilityChart bisection={bisection} />
      <NextProbe bisection={bisection} />
      <Probes bisection={bisection} />
    </>
  );
}

export function BisectionSection({ incident }: { incident: Incident }) {
  const list = useApi(listBisections, { id: incident.id, limit: 1 });
  const newest = list.data?.items[0];
  const current = newest?.state === "cancelled" ? undefined : newest;
  const query = useApi(getBisection, current ? { id: current.id } : null);
  const cancel = useApiMutation(cancelBisection);
  const cancelButton = current && (
    <ActionButton size="sm" busy={cancel.isPending} onClick={() => cancel.mutate({ id: current.id })}>
      {current.state === "running" ? "Cancel the bisection" : "Withdraw the result"}
    </ActionButton>
  );
  const hint = query.data ? <Standing bisection={query.data} /> : newest && !current && "The last one was cancelled";
  return (
    <Section id="bisection" title="Bisection" hint={hint} actions={cancelButton}>
      <ErrorNotice error={cancel.error} />
      {current && (
        <Query query={query} what="the bisection">
          {(bisection) => <Search bisection={bisection} />}
        </Query>
      )}
      {current?.state !== "verified" && (
        <Query query={list} what="the bisections">
          {(ways) => <Start incidentId={incident.id} ways={ways} current={current} />}
        </Query>
      )}
    </Section>
  );
}
