import clsx from "clsx";
import { BellOff } from "lucide-react";
import { ChangeState } from "@/components/chain/commit-line";
import { Cause } from "@/components/evidence/cause";
import { Badge } from "@/components/ui/badge";
import { CommitLink } from "@/components/ui/commit-link";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Probability } from "@/components/ui/probability";
import { RowLink } from "@/components/ui/row-link";
import { TimeAgo } from "@/components/ui/time-ago";
import type { IncidentSummary } from "@/lib/api/incidents";
import { counted } from "@/lib/triage/figures";
import { CLASS_LABELS, isRegression } from "@/lib/triage/verdict";
import { NextStep, Status, toneOf } from "./badges";
import type { News } from "./seen";

interface Of {
  incident: IncidentSummary;
}

function CauseCell({ incident, news }: Of & { news: News }) {
  const { id, cause, testCount, snoozedUntil } = incident;
  return (
    <>
      <RowLink href={paths.incident(id)} className="block outline-none">
        <Cause failure={cause} tone={toneOf(incident)} />
      </RowLink>
      <p className="mt-0.5 flex flex-wrap items-baseline gap-x-2 text-xs text-muted">
        <span className="tabular-nums">#{id}</span>
        {news === "new" && <span className="rounded bg-accent px-1.5 font-semibold text-surface">New</span>}
        {news === "changed" && <Badge tone="accent">Changed</Badge>}
        {["intermittent", "stale-build"].includes(incident.class) && (
          <Badge tone="flaky">{CLASS_LABELS[incident.class]}</Badge>
        )}
        {snoozedUntil && (
          <Badge icon={BellOff} className="self-center">
            Snoozed
          </Badge>
        )}
        <span className="flex min-w-0 flex-1 basis-40 gap-2">
          <span className="truncate font-mono" title={cause.test ?? undefined}>
            {cause.test ?? cause.blameFrame}
          </span>
          {testCount > 1 && <span className="shrink-0">+ {counted(testCount - 1, "test")}</span>}
        </span>
      </p>
    </>
  );
}

function BotsCell({ incident: { builders, builderCount, failingBuilderCount, only, state } }: Of) {
  const isPartial = state !== "ended" && failingBuilderCount > 0 && failingBuilderCount < builderCount;
  return (
    <>
      <p className="line-clamp-2 wrap-anywhere" title={only.join(", ")}>
        {isPartial && `${failingBuilderCount} of `}
        {counted(builderCount, "bot")}
        {only.length > 0 && <span className="text-muted"> · {only.join(", ")}</span>}
      </p>
      <p className="mt-0.5 truncate text-xs text-muted" title={builders.map(({ name }) => name).join("\n")}>
        {builders.slice(0, 2).map(({ id, name }, index) => (
          <Link key={id} plain href={paths.bot(id)} className="hover:underline">
            {index > 0 && ", "}
            {name}
          </Link>
        ))}
        {builderCount > 2 && ", …"}
      </p>
    </>
  );
}

function SuspectCell({ incident }: Of) {
  if (!incident.topSuspect) {
    return (
      <span className="text-muted">
        {isRegression(incident.class) ? "Not sure: nobody is blamed" : "Nobody is blamed"}
      </span>
    );
  }
  const { commit, probability } = incident.topSuspect;
  return (
    <div className="flex gap-2">
      <Probability value={probability} />
      <div className="min-w-0">
        <p className="line-clamp-2 wrap-anywhere" title={commit.subject}>
          {commit.subject}
        </p>
        <p className="mt-0.5 flex items-center gap-2 text-xs text-muted">
          <CommitLink sha={commit.sha} />
          <span className="truncate">{commit.authorName}</span>
          <ChangeState commit={commit} />
        </p>
      </div>
    </div>
  );
}

function NextStepCell({ incident }: Of) {
  const { id, state, status, ending, nextStep } = incident;
  if (state === "ended") {
    return (
      <>
        <Status incident={incident} />
        <p className="text-xs text-muted max-lg:hidden">
          {ending?.commit && <CommitLink {...ending.commit} />}{" "}
          {incident.endedAt && <TimeAgo time={incident.endedAt} />}
        </p>
      </>
    );
  }
  return (
    <>
      <Link plain href={paths.incident(id)} tabIndex={-1} className="flex">
        <NextStep action={nextStep} />
      </Link>
      {state !== "failing" && <p className="mt-0.5 text-xs text-muted">{status}</p>}
    </>
  );
}

interface IncidentTableProps {
  incidents: IncidentSummary[];
  newsOf?: (incident: IncidentSummary) => News;
}

/** One row per incident. On a narrow screen each row becomes a card. */
export function IncidentTable({ incidents, newsOf }: IncidentTableProps) {
  const allEnded = incidents.every(({ state }) => state === "ended");
  return (
    <table aria-label="Incidents" className="data-table table-fixed max-lg:block">
      <thead className="max-lg:hidden">
        <tr>
          <th>Cause</th>
          <th className="w-[14%]">Bots</th>
          <th className="w-18">Age</th>
          <th className="w-[27%]">Top suspect</th>
          <th className="w-24">Owner</th>
          <th className="w-42">{allEnded ? "Ending" : "Next step"}</th>
        </tr>
      </thead>
      <tbody className="max-lg:block">
        {incidents.map((incident) => {
          const news = newsOf?.(incident) ?? null;
          return (
            <tr
              key={incident.id}
              data-row
              className={clsx(
                "*:min-w-0 *:align-top lg:*:py-2 max-lg:flex max-lg:flex-wrap max-lg:gap-x-3 max-lg:gap-y-1.5 max-lg:p-3 max-lg:*:p-0 max-lg:first:border-t-0",
                news === "new" && "shadow-[inset_3px_0_0_var(--color-accent)]",
              )}
            >
              <td className="max-lg:w-full">
                <CauseCell incident={incident} news={news} />
              </td>
              <td className="max-lg:order-2 max-lg:flex-1 max-lg:basis-24">
                <BotsCell incident={incident} />
              </td>
              <td className="text-muted tabular-nums max-lg:order-3">
                <TimeAgo time={incident.openedAt} bare />
              </td>
              <td className="max-lg:order-1 max-lg:w-full">
                <SuspectCell incident={incident} />
              </td>
              <td
                className={clsx(
                  "truncate max-lg:order-4 max-lg:max-w-24",
                  !incident.owner && "text-muted max-lg:hidden",
                )}
                title={incident.owner ?? undefined}
              >
                {incident.owner ?? "Unclaimed"}
              </td>
              <td className="max-lg:order-5 max-lg:max-w-42">
                <NextStepCell incident={incident} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
