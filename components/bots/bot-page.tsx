"use client";

import { BuildCause } from "@/components/builds/build-cause";
import { IncidentLinks } from "@/components/builds/incident-links";
import { RecentBuilds } from "@/components/builds/result";
import { Badge } from "@/components/ui/badge";
import { CommitLink } from "@/components/ui/commit-link";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { Card, PageHeader } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useTitle } from "@/components/ui/use-title";
import { getBot, type Bot } from "@/lib/api/bots";
import type { BuildSummary } from "@/lib/api/builds";
import type { OutputOf } from "@/lib/api/client";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/triage/figures";
import { BotBuilds } from "./bot-builds";
import { BotFlags, FailureCounts } from "./bot-flags";
import { RelatedIncidents } from "./related-incidents";
import { BotTrends } from "./bot-trends";
import { botsWith } from "./filters";

const STATUS_TONES = { red: "bad", green: "good", unknown: "neutral" } as const;

function Labels({ bot }: { bot: Bot }) {
  const { status, source, platform, tags } = bot;
  const labels = [
    { text: source.name, filter: { source: source.name } },
    ...(platform ? [{ text: platform, filter: { platform } }] : []),
    ...tags
      .filter((tag) => tag.toLowerCase() !== platform?.toLowerCase())
      .map((tag) => ({ text: tag, filter: { tag } })),
  ];
  return (
    <span className="flex flex-wrap items-center gap-x-2.5">
      <Badge tone={STATUS_TONES[status]}>{status === "unknown" ? "no result yet" : status}</Badge>
      <BotFlags bot={bot} />
      {labels.map(({ text, filter }) => (
        <Link key={botsWith(filter)} href={botsWith(filter)}>
          {text}
        </Link>
      ))}
    </span>
  );
}

function BuildLine({ build: { id, number, revision, startedAt, finishedAt } }: { build: BuildSummary }) {
  return (
    <>
      <Link href={paths.build(id)}>build {number}</Link>, <TimeAgo time={finishedAt ?? startedAt} />
      {revision && (
        <>
          , at <CommitLink sha={revision} />
        </>
      )}
    </>
  );
}

function Latest({ bot }: { bot: Bot }) {
  const { latest, cause, behindTip } = bot;
  if (!latest) return null;
  return (
    <Card className="flex flex-col gap-2 p-3">
      {cause && (
        <Link href={paths.build(latest.id)} plain className="font-semibold hover:underline">
          <BuildCause cause={cause} />
        </Link>
      )}
      <Facts>
        <Fact label="Latest">
          <BuildLine build={latest} />
          {behindTip !== null &&
            `, ${behindTip ? `${counted(behindTip, "commit")} behind ` : ""}the tip of ${bot.branch}`}
        </Fact>
        <Fact label="Failures">
          {bot.status === "red" && (
            <span className="flex flex-wrap items-center gap-x-2">
              <FailureCounts failures={bot.failures} />
              <IncidentLinks ids={bot.incidentIds} max={10} />
            </span>
          )}
        </Fact>
        <Fact label="Last green">
          {bot.status === "red" && (bot.lastGreen ? <BuildLine build={bot.lastGreen} /> : "none is known")}
        </Fact>
        <Fact label="Recent">
          <RecentBuilds builds={bot.recent} />
        </Fact>
      </Facts>
    </Card>
  );
}

function BotView({ bot }: { bot: OutputOf<typeof getBot> }) {
  useTitle(bot.name);
  return (
    <>
      <PageHeader title={bot.name} hint={<Labels bot={bot} />} />
      {bot.staleReason && <Notice tone="warn">This may be out of date. {bot.staleReason}</Notice>}
      <Latest bot={bot} />
      <RelatedIncidents title="Open incidents" filter={{ builderId: bot.id, tab: "open" }} />
      <BotTrends id={bot.id} workers={bot.workers} />
      <RelatedIncidents title="Trouble with the machine" filter={{ builderId: bot.id, tab: "infrastructure" }} />
      <BotBuilds id={bot.id} branch={bot.branch} />
    </>
  );
}

export function BotPage({ id }: { id: number }) {
  return (
    <Query query={useApi(getBot, { id })} what="the bot">
      {(bot) => <BotView bot={bot} />}
    </Query>
  );
}
