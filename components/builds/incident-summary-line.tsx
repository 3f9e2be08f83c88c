"use client";

import { Siren } from "lucide-react";
import { ChangeState } from "@/components/chain/commit-line";
import { CommitLink } from "@/components/ui/commit-link";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/lib/api/hooks";
import { getIncident } from "@/lib/api/incidents";
import { percent } from "@/lib/triage/figures";
import { IncidentLinks } from "./incident-links";

/** What triage has made of a failure. */
export function IncidentSummaryLine({ id }: { id: number }) {
  const { data: incident } = useApi(getIncident, { id });
  const suspect = incident?.topSuspect;
  return (
    <Notice tone="accent" icon={Siren}>
      Part of <IncidentLinks ids={[id]} />
      {incident && `. ${incident.status}. `}
      {incident && !suspect && "Nobody is blamed."}
      {suspect && (
        <>
          Top suspect, at {percent(suspect.probability)}: <CommitLink sha={suspect.commit.sha} />{" "}
          {suspect.commit.subject} <ChangeState commit={suspect.commit} />
        </>
      )}
    </Notice>
  );
}
