import { IncidentLinks } from "@/components/builds/incident-links";
import { Cause } from "@/components/evidence/cause";
import { shortRevision } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { RowLink } from "@/components/ui/row-link";
import { TimeAgo } from "@/components/ui/time-ago";
import type { SearchResults, Sighting } from "@/lib/api/search";

type Of<Group extends keyof SearchResults> = { hit: SearchResults[Group]["items"][number] };

function LastSeen({ hit, detail }: { hit: Sighting; detail: string }) {
  return (
    <div className="flex items-baseline gap-x-3 text-xs text-muted max-md:flex-wrap">
      <span className="min-w-0 flex-1 truncate font-mono max-md:basis-full" title={detail}>
        {detail}
      </span>
      <IncidentLinks ids={hit.incidentId ? [hit.incidentId] : []} />
      <span className="wrap-anywhere">
        last seen <TimeAgo time={hit.seenAt} /> on{" "}
        <Link href={paths.build(hit.buildId)}>
          {hit.bot} #{hit.buildNumber}
        </Link>
      </span>
    </div>
  );
}

export function CauseHit({ hit }: Of<"causes">) {
  return (
    <>
      <RowLink href={hit.incidentId ? paths.incident(hit.incidentId) : paths.build(hit.buildId)}>
        <Cause failure={hit} tone="neutral" />
      </RowLink>
      <LastSeen hit={hit} detail={[hit.blameFrame, hit.test].filter(Boolean).join(" · ")} />
    </>
  );
}

export function TestHit({ hit }: Of<"tests">) {
  return (
    <>
      <RowLink href={paths.test(hit.name)} className="code">
        {hit.name}
      </RowLink>
      <LastSeen hit={hit} detail={hit.message} />
    </>
  );
}

export function CommitHit({ hit }: Of<"commits">) {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-3">
      <RowLink href={paths.commit(hit.sha)}>{hit.subject}</RowLink>
      <span className="text-xs wrap-anywhere text-muted">
        <span className="font-mono">{shortRevision(hit.sha)}</span> · {hit.authorName} · <TimeAgo time={hit.time} />
      </span>
    </div>
  );
}

export function BotHit({ hit }: Of<"bots">) {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-3">
      <RowLink href={paths.bot(hit.id)}>{hit.name}</RowLink>
      <span className="text-xs text-muted">{[hit.platform, hit.source].filter(Boolean).join(" · ")}</span>
    </div>
  );
}
