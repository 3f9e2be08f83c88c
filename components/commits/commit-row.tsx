import type { ReactNode } from "react";
import { ChangeState } from "@/components/chain/commit-line";
import { CommitLink } from "@/components/ui/commit-link";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { RowLink } from "@/components/ui/row-link";
import { TimeAgo } from "@/components/ui/time-ago";
import type { CommitSummary } from "@/lib/api/commits";

export function AuthorLink({ commit }: { commit: CommitSummary }) {
  return (
    <Link
      href={paths.author(commit.authorEmail || commit.authorName)}
      plain
      className="truncate hover:underline"
      title={commit.authorEmail}
    >
      {commit.authorName}
    </Link>
  );
}

/** A commit in a list, on one line where there is room. `children` follow its subject. */
export function CommitRow({ commit, children }: { commit: CommitSummary; children?: ReactNode }) {
  return (
    <li data-row className="@container px-3 py-1.5">
      <div className="flex flex-col gap-x-4 @xl:flex-row @xl:items-baseline">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
          <RowLink href={paths.commit(commit.sha)} className="line-clamp-3">
            {commit.subject || "(no subject)"}
          </RowLink>
          <ChangeState commit={commit} />
          {children}
        </div>
        <div className="flex items-baseline gap-x-3 text-xs text-muted">
          <CommitLink sha={commit.sha} />
          <span className="flex min-w-0 @xl:w-20 @3xl:w-32">
            <AuthorLink commit={commit} />
          </span>
          <span className="@xl:w-18 @xl:text-right">
            <TimeAgo time={commit.time} />
          </span>
        </div>
      </div>
    </li>
  );
}
