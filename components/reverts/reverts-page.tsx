"use client";

import { CircleCheck } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { ChangeState, CommitLine } from "@/components/chain/commit-line";
import { CommitRow } from "@/components/commits/commit-row";
import { MayLackCommits } from "@/components/commits/may-lack-commits";
import { RevisionForm } from "@/components/commits/revision-form";
import { CodeBlock } from "@/components/ui/code-block";
import { CommitLink } from "@/components/ui/commit-link";
import { shortRevision } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { PagedList } from "@/components/ui/paged-list";
import { paths } from "@/components/ui/paths";
import { RowLink } from "@/components/ui/row-link";
import { Card, PageHeader, Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { listReverts, type CommitSummary, type RevertEntry } from "@/lib/api/commits";
import { useApiPages } from "@/lib/api/hooks";
import { counted } from "@/lib/triage/figures";

function Event({ word, commit }: { word: string; commit: Pick<CommitSummary, "sha" | "subject" | "time"> }) {
  return (
    <p className="text-xs text-muted">
      <span className="inline-block w-24">{word}</span> <CommitLink {...commit} /> <TimeAgo time={commit.time} />
    </p>
  );
}

function RevertRow({ entry: { commit, revert, partial } }: { entry: RevertEntry }) {
  return (
    <li data-row className="grid gap-x-4 gap-y-1 px-3 py-2 md:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="min-w-0">
        <p className="flex flex-wrap items-center gap-x-2">
          <RowLink href={paths.commit(commit.sha)}>{commit.subject}</RowLink>
          <ChangeState commit={commit} />
        </p>
        <p className="text-xs wrap-anywhere text-muted">
          <span className="font-mono">{shortRevision(commit.sha)}</span> · {commit.authorName} · landed{" "}
          <TimeAgo time={commit.time} />
        </p>
      </div>
      <div>
        <Event word={partial ? "Partly reverted by" : "Reverted by"} commit={revert} />
        {commit.state === "relanded" && commit.relandedBy && <Event word="Relanded by" commit={commit.relandedBy} />}
      </div>
    </li>
  );
}

function Pinned({ commit }: { commit: CommitSummary }) {
  return (
    <Card className="grid items-center gap-x-4 gap-y-2 p-3 md:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="flex items-baseline gap-3">
        <span className="caption">Pinned</span>
        <CommitLine commit={commit} />
      </div>
      <CodeBlock label="the command" text={`botsheriff reverts --since ${shortRevision(commit.sha)}`} />
    </Card>
  );
}

export function RevertsPage() {
  const [since, setSince] = useQueryState("since", parseAsString.withDefault("").withOptions({ history: "push" }));
  const query = useApiPages(listReverts, { since: since.trim() || undefined });
  const pages = query.data?.pages ?? [];
  const entries = pages.flatMap(({ items }) => items);
  const unresolved = pages.flatMap((page) => page.unresolved);
  const relanded = entries.filter(({ commit }) => commit.state === "relanded").length;
  const empty = since ? (
    <Empty icon={CircleCheck} title="Nothing in it is known to have been reverted later" />
  ) : (
    <Empty title="No reverts in the stored history" />
  );
  return (
    <>
      <PageHeader
        title="Reverts"
        hint="Give your pinned commit to see what it contains that was reverted later."
        actions={<RevisionForm label="Pinned commit" action="Check" initial={since} onSubmit={setSince} />}
      />
      {pages[0]?.pinned && <Pinned commit={pages[0].pinned} />}
      {pages[0]?.mayLackCommits && <MayLackCommits />}
      <Section
        title={since ? "In it, and reverted later" : "Latest reverts"}
        hint={entries.length > 0 && !query.hasNextPage && `${counted(entries.length, "change")}, ${relanded} relanded`}
        actions={since && <Link href="/reverts">All reverts</Link>}
        flush
      >
        <PagedList query={query} what="the reverts" empty={empty}>
          {(entry) => (
            <RevertRow key={`${entry.revert.branchId} ${entry.revert.sha} ${entry.commit.sha}`} entry={entry} />
          )}
        </PagedList>
      </Section>
      {unresolved.length > 0 && (
        <Section
          title="Reverts to check yourself"
          hint="what they revert is not in the stored history; it is probably older"
          flush
        >
          <ul className="divide-y">
            {unresolved.map((commit) => (
              <CommitRow key={`${commit.branchId} ${commit.sha}`} commit={commit} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
