import { RotateCw, Undo2 } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Clamped } from "@/components/ui/clamped";
import { CommitLink } from "@/components/ui/commit-link";
import { ExternalLink, Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { TimeAgo } from "@/components/ui/time-ago";
import type { CommitSummary } from "@/lib/api/commits";

const STATES = {
  reverted: { word: "Reverted", icon: Undo2, tone: "warn" },
  "partly-reverted": { word: "Partly reverted", icon: Undo2, tone: "warn" },
  relanded: { word: "Relanded", icon: RotateCw, tone: "accent" },
} as const;

/** What has become of a change, linked to the commit that did it. Nothing while it simply stands. */
export function ChangeState({ commit }: { commit: Pick<CommitSummary, "state" | "revertedBy" | "relandedBy"> }) {
  if (commit.state === "landed") return null;
  const { word, icon, tone } = STATES[commit.state];
  const by = commit.state === "relanded" ? commit.relandedBy : commit.revertedBy;
  const badge = (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
  if (!by) return badge;
  return (
    <Link plain href={paths.commit(by.sha)} title={by.subject} className="inline-flex align-middle hover:underline">
      {badge}
    </Link>
  );
}

/** A commit on two lines: its subject, then its hash, author, age and fate. */
export function CommitLine({ commit, showState = true }: { commit: CommitSummary; showState?: boolean }) {
  return (
    <div className="min-w-0">
      <p className="font-medium wrap-anywhere">
        <Clamped text={commit.subject} max={160} />
      </p>
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <CommitLink sha={commit.sha} />
        <Link
          plain
          href={paths.author(commit.authorEmail || commit.authorName)}
          className="wrap-anywhere hover:underline"
        >
          {commit.authorName}
        </Link>
        <TimeAgo time={commit.time} />
        {commit.url && <ExternalLink href={commit.url}>Diff</ExternalLink>}
        {showState && <ChangeState commit={commit} />}
      </p>
    </div>
  );
}
