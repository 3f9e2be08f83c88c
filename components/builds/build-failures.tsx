"use client";

import { parseAsIndex, useQueryState } from "nuqs";
import { useMemo, useState } from "react";
import { Evidence } from "@/components/evidence/evidence";
import { LogViewport } from "@/components/log/log-viewport";
import { ReproductionView } from "@/components/reproduction/reproduction";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { ErrorNotice, Loading, Query } from "@/components/ui/states";
import { useRemainingPages } from "@/components/ui/use-remaining-pages";
import { listBuildFailures, type Build, type BuildFailure } from "@/lib/api/builds";
import { useApi, useApiPages } from "@/lib/api/hooks";
import { getFailureReproduction } from "@/lib/api/reproduction";
import { formatCount } from "@/lib/triage/figures";
import { BuildRange } from "./build-range";
import { SideBySide } from "./side-by-side";
import { FailureGroups } from "./failure-groups";
import { IncidentSummaryLine } from "./incident-summary-line";

function Reproduce({ failure }: { failure: BuildFailure }) {
  return (
    <Section title="Reproduce">
      <Query query={useApi(getFailureReproduction, { id: failure.id })} what="the commands">
        {(reproduction) => <ReproductionView reproduction={reproduction} />}
      </Query>
    </Section>
  );
}

function LogAtFailure({ build, failure }: { build: Build; failure: BuildFailure }) {
  const line = failure.log.cause;
  const target = useMemo(() => ({ line }), [line]);
  const log = build.steps.flatMap(({ logs }) => logs).find(({ id }) => id === failure.logId);
  if (!log || log.pruned) return null;
  const open = (
    <Link href={paths.log(log.id, line)} plain className={buttonClass({ size: "sm" })}>
      Open the whole log
    </Link>
  );
  return (
    <Section title="Log" hint={failure.step} actions={open} flush>
      <LogViewport
        key={log.id}
        logId={log.id}
        lineCount={log.lineCount}
        failures={[failure.log]}
        target={target}
        className="h-72 rounded-b-lg"
      />
    </Section>
  );
}

/** A build's failures and, for the chosen one, its evidence, commands and log; the range stands among them. */
export function BuildFailures({ build }: { build: Build }) {
  const choice = useQueryState("failure", parseAsIndex.withDefault(0));
  const [index] = choice;
  const [wantsAll, setWantsAll] = useState(false);
  const isCut = build.failures.length < build.failureCount;
  const enabled = isCut && (wantsAll || index >= build.failures.length);
  const rest = useApiPages(listBuildFailures, { id: build.id, limit: 500 }, { live: false, enabled });
  const failures = rest.data?.pages.flatMap(({ items }) => items) ?? build.failures;
  const loading = useRemainingPages(rest, enabled);
  if (loading && index >= failures.length) return <Loading what="the failures" />;
  const chosen = failures[index] ?? failures[0];
  if (!chosen) return <BuildRange id={build.id} />;
  return (
    <>
      <FailureGroups
        title={build.failureCount > 1 ? "Failures" : "Failure"}
        items={failures}
        failureOf={(failure) => failure}
        total={build.failureCount + build.cappedFailures}
        choice={choice}
        onFilter={() => setWantsAll(true)}
        more={
          failures.length < build.failureCount && (
            <div className="flex flex-col items-center gap-2 p-2">
              <ErrorNotice error={rest.error} />
              <Button size="sm" busy={loading} onClick={() => setWantsAll(true)}>
                {loading ? "Loading" : "Load"} all {formatCount(build.failureCount)}
              </Button>
            </div>
          )
        }
      >
        {(failure) => (
          <>
            <Evidence failure={failure} logId={failure.logId} revision={build.revision} />
            {failure.incidentId && <IncidentSummaryLine id={failure.incidentId} />}
          </>
        )}
      </FailureGroups>
      <SideBySide>
        <BuildRange id={build.id} />
        {chosen.kind !== "infra" && <Reproduce key={chosen.id} failure={chosen} />}
      </SideBySide>
      <LogAtFailure build={build} failure={chosen} />
    </>
  );
}
