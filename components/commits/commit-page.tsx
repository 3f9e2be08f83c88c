"use client";

import { Clock } from "lucide-react";
import { parseAsInteger, useQueryState } from "nuqs";
import { ChainTimeline } from "@/components/chain/chain-timeline";
import { ChangeState } from "@/components/chain/commit-line";
import { Badge } from "@/components/ui/badge";
import { Clamped } from "@/components/ui/clamped";
import { CopyButton } from "@/components/ui/copy-button";
import { shortRevision } from "@/components/ui/format";
import { ExternalLink, Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { Probability } from "@/components/ui/probability";
import { Prose } from "@/components/ui/prose";
import { RowLink } from "@/components/ui/row-link";
import { PageHeader, Section } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useTitle } from "@/components/ui/use-title";
import type { OutputOf } from "@/lib/api/client";
import { getCommit, getCommitStatus } from "@/lib/api/commits";
import { useApi } from "@/lib/api/hooks";
import { CommitBots } from "./commit-bots";
import { AlsoMatches, CommitChange } from "./commit-details";
import { AuthorLink } from "./commit-row";
import { MayLackCommits } from "./may-lack-commits";

type Status = OutputOf<typeof getCommitStatus>;

const VERDICT_TONES = { culprit: "bad", suspect: "warn", pending: "accent", clear: "good" } as const;

function Header({ commit, branch }: Status) {
  useTitle(`${shortRevision(commit.sha)} ${commit.subject}`);
  return (
    <PageHeader
      title={<Clamped text={commit.subject || "(no subject)"} max={160} />}
      hint={
        <span className="flex flex-wrap items-center gap-x-3">
          <span className="flex items-center font-mono text-xs">
            {shortRevision(commit.sha)}
            <CopyButton text={commit.sha} label="Copy the hash" />
          </span>
          <AuthorLink commit={commit} />
          <span>
            on {branch.name}, <TimeAgo time={commit.time} />
          </span>
          {commit.url && <ExternalLink href={commit.url}>Diff</ExternalLink>}
          <Link href={`/reverts?since=${commit.sha}`}>What in it was reverted later?</Link>
          <ChangeState commit={commit} />
        </span>
      }
    />
  );
}

function Verdict({ verdict, answer, incidents }: Status) {
  const isOver = verdict === "culprit" && incidents.every(({ open }) => !open);
  return (
    <Notice tone={isOver ? "warn" : VERDICT_TONES[verdict]} icon={verdict === "pending" ? Clock : undefined}>
      <strong className="font-semibold">{answer}</strong>
    </Notice>
  );
}

function Suspicions({ incidents }: Pick<Status, "incidents">) {
  if (incidents.length === 0) return null;
  return (
    <Section title="Incidents that suspect it" flush>
      <ul className="divide-y">
        {incidents.map(({ id, title, open, probability, reasons }) => (
          <li key={id} data-row className="flex items-start gap-3 px-3 py-2">
            <Probability value={probability} />
            <div className="min-w-0 flex-1">
              <RowLink href={paths.incident(id)} className="code line-clamp-2 leading-5">
                {title}
              </RowLink>
              <p className="text-xs text-muted">
                Incident {id} <Badge tone={open ? "bad" : "neutral"}>{open ? "open" : "ended"}</Badge>
              </p>
              <ul className="mt-1 list-disc pl-4 text-xs wrap-anywhere text-muted">
                {reasons.map((reason) => (
                  <li key={reason}>
                    <Prose text={reason} />
                  </li>
                ))}
              </ul>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function CommitPage({ rev }: { rev: string }) {
  const [branchId] = useQueryState("branch", parseAsInteger);
  const input = { rev, branchId: branchId ?? undefined };
  const query = useApi(getCommitStatus, input);
  const details = useApi(getCommit, input).data;
  return (
    <Query query={query} what="the commit">
      {(status) => (
        <>
          <Header {...status} />
          <Verdict {...status} />
          {status.branch.mayLackCommits && <MayLackCommits />}
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_26rem]">
            <div className="flex flex-col gap-4">
              <Suspicions incidents={status.incidents} />
              <CommitBots bots={status.bots} />
            </div>
            {details && (
              <div className="flex flex-col gap-4">
                {details.chain.events.length > 1 && (
                  <Section title="Chain">
                    <ChainTimeline chain={details.chain} current={status.commit.sha} />
                  </Section>
                )}
                <AlsoMatches commits={details.alsoMatches} shown={status.commit} />
                <CommitChange commit={details.commit} />
              </div>
            )}
          </div>
        </>
      )}
    </Query>
  );
}
