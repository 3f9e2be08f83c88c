import { BellOff, Snowflake } from "lucide-react";
import { KindBadge } from "@/components/evidence/kind";
import { Status, toneOf } from "@/components/incidents/badges";
import { Badge } from "@/components/ui/badge";
import { Clamped } from "@/components/ui/clamped";
import { CommitLink } from "@/components/ui/commit-link";
import { ExternalLink, Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { TimeAgo } from "@/components/ui/time-ago";
import type { Incident } from "@/lib/api/incidents";
import { counted } from "@/lib/triage/figures";
import { CLASS_LABELS } from "@/lib/triage/verdict";
import { Actions } from "./decisions/actions";

const LINK_WORDS = {
  "recurrence-of": "Recurrence of",
  "recurred-as": "Came back as",
  "changed-from": "Changed from",
  "changed-into": "Changed into",
};

function Extent({ incident }: { incident: Incident }) {
  const { builderCount, testCount, only, branch, openedAt, lastSeenAt, links, bugUrl } = incident;
  return (
    <ul className="col-span-full flex flex-wrap gap-x-4 wrap-anywhere text-muted">
      <li>
        {testCount > 0 && (
          <>
            <a href={testCount > 1 ? "#tests" : "#evidence"} className="link">
              {counted(testCount, "test")}
            </a>{" "}
            on{" "}
          </>
        )}
        <a href="#bots" className="link">
          {counted(builderCount, "bot")}
        </a>
        {only.length > 0 && <span className="font-medium text-ink">, {only.join(", ")}</span>}
      </li>
      <li>
        First seen <TimeAgo time={openedAt} />, last <TimeAgo time={lastSeenAt} />
      </li>
      <li>
        Branch <span className="code">{branch}</span>
      </li>
      {links.map(({ kind, id, message, status }) => (
        <li key={kind + id}>
          {LINK_WORDS[kind]}{" "}
          <Link href={paths.incident(id)} title={`${status}: ${message}`}>
            incident {id}
          </Link>
        </li>
      ))}
      {bugUrl && (
        <li>
          <ExternalLink href={bugUrl} title={bugUrl}>
            Linked bug
          </ExternalLink>
        </li>
      )}
    </ul>
  );
}

export function Heading({ incident }: { incident: Incident }) {
  const { id, cause, ending, snoozedUntil, frozen } = incident;
  return (
    <div className="grid grid-cols-1 gap-x-4 gap-y-1.5 sm:grid-cols-[minmax(0,1fr)_auto]">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5">
        <span className="font-semibold">Incident {id}</span>
        <Status incident={incident} />
        {ending?.commit && <CommitLink {...ending.commit} />}
        <Badge>{CLASS_LABELS[incident.class]}</Badge>
        {snoozedUntil && (
          <Badge icon={BellOff}>
            Snoozed, wakes <TimeAgo time={snoozedUntil} />
          </Badge>
        )}
        {frozen && <Badge icon={Snowflake}>Frozen: its builds were pruned</Badge>}
      </div>
      <h1 className="col-span-full font-mono text-base font-semibold wrap-anywhere">
        <span className="align-[0.1em]">
          <KindBadge kind={cause.kind} tone={toneOf(incident)} />
        </span>{" "}
        <Clamped text={cause.message} max={220} />
      </h1>
      <Extent incident={incident} />
      <Actions incident={incident} />
    </div>
  );
}
