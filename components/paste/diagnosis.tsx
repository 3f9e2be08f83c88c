"use client";

import { SearchX } from "lucide-react";
import { FailureGroups } from "@/components/builds/failure-groups";
import { IncidentLinks } from "@/components/builds/incident-links";
import { ResultBadge } from "@/components/builds/result";
import { Evidence } from "@/components/evidence/evidence";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { buildResultSchema } from "@/lib/api/builds";
import type { PasteResult } from "@/lib/api/paste";
import { counted } from "@/lib/triage/figures";

function Known({ incidents }: Pick<PasteResult["diagnoses"][number], "incidents">) {
  const same = incidents.filter(({ matchedBy }) => matchedBy === "signature");
  const idsOf = (some: typeof incidents) => some.map(({ id }) => id);
  const open = same.filter((incident) => incident.open);
  if (open.length > 0) {
    return (
      <Notice tone="accent">
        <strong>Already known:</strong> <IncidentLinks ids={idsOf(open)} />
      </Notice>
    );
  }
  if (same.length > 0) {
    return (
      <Notice tone="accent">
        <strong>Already known:</strong> <IncidentLinks ids={idsOf(same)} />, ended. If this log is newer, the failure is
        back.
      </Notice>
    );
  }
  return (
    <Notice>
      No incident has this cause.{" "}
      {incidents.length > 0 && (
        <>
          The same test failed in <IncidentLinks ids={idsOf(incidents)} />, perhaps for another reason.
        </>
      )}
    </Notice>
  );
}

function Links({ links }: Pick<PasteResult, "links">) {
  return (
    <Section title="Builds that it links to" flush>
      <ul className="divide-y">
        {links.map(({ url, build, problem }) => (
          <li key={url} className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5">
            {build ? (
              <>
                <Link href={paths.build(build.id)} className="wrap-anywhere">
                  {build.builder} #{build.number}
                </Link>
                <ResultBadge result={buildResultSchema.safeParse(build.result).data ?? null} />
                <TimeAgo time={build.startedAt} />
                <IncidentLinks ids={build.incidentIds} />
              </>
            ) : (
              <>
                <span className="code">{url}</span>
                <span className="text-muted">{problem}</span>
              </>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Diagnosis({ result: { diagnoses, omitted, links, lineCount } }: { result: PasteResult }) {
  return (
    <>
      {links.length > 0 && <Links links={links} />}
      {diagnoses.length > 0 && (
        <FailureGroups
          title="Diagnosis"
          items={diagnoses}
          failureOf={({ failure }) => failure}
          total={diagnoses.length + omitted}
        >
          {({ failure, logId, incidents }) => (
            <>
              <Known incidents={incidents} />
              <Evidence failure={failure} logId={logId} />
            </>
          )}
        </FailureGroups>
      )}
      {diagnoses.length + links.length === 0 && (
        <Empty icon={SearchX} title={`No failure found in ${counted(lineCount, "line")}`}>
          Include the part where it fails: a FAIL line, an error, an assertion or a stack. A project&apos;s own error
          formats can be added in <Link href="/settings#patterns">Settings</Link>.
        </Empty>
      )}
    </>
  );
}
