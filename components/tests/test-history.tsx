"use client";

import { RelatedIncidents } from "@/components/bots/related-incidents";
import { BuildMark } from "@/components/builds/result";
import { Cause } from "@/components/evidence/cause";
import { CopyButton } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { PagedList } from "@/components/ui/paged-list";
import { paths } from "@/components/ui/paths";
import { MarkLegend } from "@/components/ui/result-mark";
import { RowLink } from "@/components/ui/row-link";
import { PageHeader, Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useTitle } from "@/components/ui/use-title";
import { useApiPages } from "@/lib/api/hooks";
import { getTestHistory, type TestBot } from "@/lib/api/search";
import { counted } from "@/lib/triage/figures";

const OUTCOME_WORDS = { pass: "did not fail", fail: "failed", unknown: "may not have run" };

function BotRow({ bot: { id, name, failureCount, lastFailure, recent } }: { bot: TestBot }) {
  const isFailing = recent.find(({ outcome }) => outcome !== "unknown")?.outcome === "fail";
  return (
    <li data-row className="grid gap-x-4 gap-y-1 px-3 py-2 lg:grid-cols-[15rem_minmax(0,1fr)_25rem]">
      <div className="min-w-0">
        <Link href={paths.bot(id)} plain className="font-medium wrap-anywhere hover:underline">
          {name}
        </Link>
        <p className="text-xs text-muted">
          {counted(failureCount, "failure")}, the last <TimeAgo time={lastFailure.seenAt} />
        </p>
      </div>
      <RowLink href={paths.build(lastFailure.buildId)} className="font-normal">
        <Cause failure={lastFailure} tone={isFailing ? undefined : "neutral"} />
      </RowLink>
      <span className="flex flex-wrap content-start gap-0.5">
        {recent.map(({ outcome, ...build }) => (
          <BuildMark key={build.id} build={build} mark={outcome} word={OUTCOME_WORDS[outcome]} />
        ))}
      </span>
    </li>
  );
}

export function TestHistory({ name }: { name: string }) {
  useTitle(name);
  const query = useApiPages(getTestHistory, { name });
  const { failureCount = 0, botCount = 0, capped } = query.data?.pages[0] ?? {};
  return (
    <>
      <PageHeader
        title={<span className="font-mono text-base">{name}</span>}
        hint={
          botCount > 0 &&
          `Failed in ${capped ? "at least " : ""}${counted(failureCount, "build")} on ${counted(botCount, "bot")}`
        }
        actions={<CopyButton labelled label="Copy the name" text={name} />}
      />
      <RelatedIncidents title="Incidents" filter={{ test: name, tab: "all" }} />
      <Section
        title="Bots where it has failed"
        hint="recent builds, newest on the left"
        actions={<MarkLegend marks={["pass", "fail", "unknown"]} />}
        flush
      >
        <PagedList
          query={query}
          what="the test's history"
          empty={
            <Empty title="No stored build has this test failing">
              Only failures are recorded. If the name may differ, <Link href={paths.search(name)}>search for it</Link>.
            </Empty>
          }
        >
          {(bot) => <BotRow key={bot.id} bot={bot} />}
        </PagedList>
      </Section>
      <p className="text-xs text-muted">
        Green logs are not read, so a test that was disabled also shows as passed. Its incident says which it was.
      </p>
    </>
  );
}
