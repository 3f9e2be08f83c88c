import { ExternalLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { TimeAgo } from "@/components/ui/time-ago";
import { listFilings, type FilingKind } from "@/lib/api/filings";
import { useApi } from "@/lib/api/hooks";

export const KIND_NAMES: Record<FilingKind, string> = {
  pull: "Draft pull request",
  comment: "Comment",
  issue: "Issue",
};

const TONES = { sending: "accent", filed: "good", refused: "warn" } as const;

/** What was filed about an incident, each followed until the bots are green. */
export function Filings({ incidentId }: { incidentId: number }) {
  const filings = useApi(listFilings, { id: incidentId }).data?.items ?? [];
  if (filings.length === 0) return null;
  return (
    <ul aria-label="Filings" className="flex flex-col gap-1.5">
      {filings.map(({ id, kind, state, title, url, status, problem, confirmedBy, confirmedAt }) => (
        <li key={id}>
          <Notice tone={TONES[state]}>
            <ExternalLink href={url} title={title} className="font-medium">
              {KIND_NAMES[kind]}
            </ExternalLink>
            : {status} {problem && !status.includes(problem) && problem}
            <p className="text-xs text-muted">
              Confirmed by {confirmedBy} <TimeAgo time={confirmedAt} />
            </p>
          </Notice>
        </li>
      ))}
    </ul>
  );
}
