import { IncidentLinks } from "@/components/builds/incident-links";
import { Badge } from "@/components/ui/badge";
import { formatCount, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark, type Mark } from "@/components/ui/result-mark";
import { RowLink } from "@/components/ui/row-link";
import { Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { BOT_VERDICTS, type BotStatus } from "@/lib/api/commits";

const GROUPS: Record<BotStatus["verdict"], { title: string; mark: Mark; note?: string }> = {
  "new-failures": { title: "New failures", mark: "fail", note: "another commit or a flake may be why" },
  "failed-before": { title: "Failed before it too", mark: "known" },
  unknown: { title: "Failed, with nothing to compare", mark: "unknown" },
  building: { title: "Building it now", mark: "running" },
  waiting: { title: "Still to come", mark: "pending" },
  passed: { title: "Passed", mark: "pass" },
};

function Failures({ failures, count, isNew }: { failures: BotStatus["newFailures"]; count: number; isNew: boolean }) {
  return (
    <>
      {failures.map(({ test, message, incidentId }, index) => (
        <li key={index} className="flex flex-wrap items-baseline gap-x-2">
          <Badge tone={isNew ? "bad" : "neutral"}>{isNew ? "new" : "before"}</Badge>
          <span
            className="code line-clamp-2 flex-1 basis-64 max-sm:order-last max-sm:line-clamp-3 max-sm:basis-full"
            title={message}
          >
            {message} <span className="text-muted">{test}</span>
          </span>
          <IncidentLinks ids={incidentId ? [incidentId] : []} />
        </li>
      ))}
      {count > failures.length && (
        <li className="text-muted">
          and {formatCount(count - failures.length)} more {isNew ? "new" : "from before"}
        </li>
      )}
    </>
  );
}

const destinationOf = ({ build, builderId }: BotStatus) => (build ? paths.build(build.id) : paths.bot(builderId));

function FailedBot({ bot }: { bot: BotStatus }) {
  const { name, build, before, commitsInBuild } = bot;
  return (
    <li data-row className="px-3 py-1.5">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <RowLink href={destinationOf(bot)}>
          {name} <span className="font-normal text-muted">#{build?.number}</span>
        </RowLink>
        {before && commitsInBuild !== null && (
          <span className="text-xs text-muted">
            {commitsInBuild === 1 ? "the only commit" : `one of ${plural(commitsInBuild, "commit")}`} since{" "}
            <Link href={paths.build(before.id)}>build {before.number}</Link>
          </span>
        )}
      </p>
      <ul className="flex flex-col gap-0.5 text-xs">
        <Failures failures={bot.newFailures} count={bot.newFailureCount} isNew />
        <Failures failures={bot.oldFailures} count={bot.oldFailureCount} isNew={false} />
      </ul>
    </li>
  );
}

function Names({ bots }: { bots: BotStatus[] }) {
  return (
    <ul className="columns-[16rem] px-3 py-1.5">
      {bots.map((bot) => (
        <li key={bot.builderId} data-row className="break-inside-avoid">
          <RowLink href={destinationOf(bot)} className="font-normal">
            {bot.name}
          </RowLink>{" "}
          {bot.verdict === "waiting" && bot.online === false && <Badge tone="warn">offline</Badge>}
        </li>
      ))}
    </ul>
  );
}

export function CommitBots({ bots }: { bots: BotStatus[] }) {
  if (bots.length === 0) return <Empty title="No bot builds this branch yet" />;
  return BOT_VERDICTS.map((verdict) => {
    const members = bots.filter((bot) => bot.verdict === verdict);
    const { title, mark, note } = GROUPS[verdict];
    if (members.length === 0) return null;
    return (
      <Section
        key={verdict}
        title={
          <span className="flex items-center gap-2">
            <span aria-hidden className="flex">
              <ResultMark mark={mark} />
            </span>
            {title}
          </span>
        }
        hint={[`${formatCount(members.length)} of ${plural(bots.length, "bot")}`, note].filter(Boolean).join("; ")}
        flush
      >
        {members.some((bot) => bot.newFailureCount + bot.oldFailureCount > 0) ? (
          <ul className="divide-y">
            {members.map((bot) => (
              <FailedBot key={bot.builderId} bot={bot} />
            ))}
          </ul>
        ) : (
          <Names bots={members} />
        )}
      </Section>
    );
  });
}
