"use client";

import { BuildCause } from "@/components/builds/build-cause";
import { durationOf, lookOf, Result } from "@/components/builds/result";
import { Badge } from "@/components/ui/badge";
import { CommitLink } from "@/components/ui/commit-link";
import { RowLink } from "@/components/ui/row-link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { TimeAgo } from "@/components/ui/time-ago";
import { PagedList } from "@/components/ui/paged-list";
import { Empty } from "@/components/ui/states";
import { listBotBuilds, type BotBuild } from "@/lib/api/bots";
import { useApiPages } from "@/lib/api/hooks";
import { counted } from "@/lib/triage/figures";

function BuildRow({ build, usualBranch }: { build: BotBuild; usualBranch: string | null }) {
  const { id, number, result, revision, cause, failureCount, branch } = build;
  return (
    <li data-row className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 px-3 py-1.5">
      <RowLink href={paths.build(id)} className="shrink-0 max-lg:mr-auto lg:w-18">
        <Result result={result} /> <span className="tabular-nums">{number}</span>
      </RowLink>
      <div className="flex min-w-0 items-baseline gap-x-2 max-lg:order-last max-lg:w-full max-lg:flex-wrap lg:flex-1">
        {cause ? <BuildCause cause={cause} /> : <span className="text-muted max-lg:hidden">{lookOf(result).word}</span>}
        {failureCount > 1 && <Badge>{counted(failureCount, "failure")}</Badge>}
        {build.forced && <Badge>forced</Badge>}
        {branch !== usualBranch && <Badge>{branch}</Badge>}
      </div>
      <div className="flex items-baseline gap-x-3 text-xs text-muted">
        <span className="lg:w-20">{revision && <CommitLink sha={revision} />}</span>
        <span className="truncate max-sm:hidden lg:w-40" title={build.worker ?? undefined}>
          {build.worker}
        </span>
        <span className="lg:w-14 lg:text-right">{durationOf(build)}</span>
        <span className="lg:w-20 lg:text-right">
          <TimeAgo time={build.startedAt} />
        </span>
      </div>
    </li>
  );
}

export function BotBuilds({ id, branch }: { id: number; branch: string | null }) {
  return (
    <Section title="Builds" hint="last started first" flush>
      <PagedList
        query={useApiPages(listBotBuilds, { id, limit: 30 })}
        what="the builds"
        empty={<Empty title="No builds yet">They appear as the source reports them.</Empty>}
      >
        {(build) => <BuildRow key={build.id} build={build} usualBranch={branch} />}
      </PagedList>
    </Section>
  );
}
