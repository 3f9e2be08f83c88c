import { memo } from "react";
import { BuildCause } from "@/components/builds/build-cause";
import { IncidentLinks } from "@/components/builds/incident-links";
import { RecentBuilds } from "@/components/builds/result";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark, type Mark } from "@/components/ui/result-mark";
import { RowLink } from "@/components/ui/row-link";
import { TimeAgo } from "@/components/ui/time-ago";
import type { Bot } from "@/lib/api/bots";
import { BotFlags, FailureCounts } from "./bot-flags";

const BUILDS_IN_TILE = 5;

function LastGreen({ lastGreen }: Pick<Bot, "lastGreen">) {
  if (!lastGreen) return "no green build known";
  return (
    <Link href={paths.build(lastGreen.id)} plain className="hover:underline">
      <TimeAgo time={lastGreen.finishedAt ?? lastGreen.startedAt} bare /> since green
    </Link>
  );
}

const RedBot = memo(function RedBot({ bot }: { bot: Bot }) {
  const { latest, cause } = bot;
  return (
    <li
      data-row
      className="grid gap-x-4 gap-y-1 px-3 py-2 md:grid-cols-[16rem_minmax(0,1fr)] xl:grid-cols-[19rem_minmax(0,1fr)_15rem]"
    >
      <div className="flex flex-wrap content-start items-center gap-x-1.5 gap-y-0.5">
        <RowLink href={paths.bot(bot.id)}>{bot.name}</RowLink>
        <BotFlags bot={bot} />
      </div>
      <div className="flex min-w-0 flex-col gap-0.5">
        {latest && (
          <Link href={paths.build(latest.id)} plain className="hover:underline">
            <BuildCause cause={cause ?? { kind: null, test: null, message: `Build ${latest.number} failed` }} />
          </Link>
        )}
        <div className="flex items-center gap-x-2 text-xs text-muted max-md:flex-wrap">
          <FailureCounts failures={bot.failures} />
          <span className="shrink-0 empty:hidden">
            <IncidentLinks ids={bot.incidentIds} />
          </span>
          <span className="truncate font-mono">{cause?.test}</span>
        </div>
      </div>
      <div className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted md:max-xl:col-start-2 xl:flex-col">
        <RecentBuilds builds={bot.recent} />
        <span>
          <LastGreen lastGreen={bot.lastGreen} />
        </span>
      </div>
    </li>
  );
});

export function RedBots({ bots }: { bots: Bot[] }) {
  return (
    <ul className="divide-y">
      {bots.map((bot) => (
        <RedBot key={bot.id} bot={bot} />
      ))}
    </ul>
  );
}

const BotTile = memo(function BotTile({ bot }: { bot: Bot }) {
  return (
    <li data-row className="flex break-inside-avoid items-center justify-between gap-2 px-3 py-1 hover:bg-sunken/60">
      <span className="flex min-w-0 flex-wrap items-center gap-x-1.5">
        <RowLink href={paths.bot(bot.id)}>{bot.name}</RowLink>
        <BotFlags bot={bot} />
      </span>
      <RecentBuilds builds={bot.recent.slice(0, BUILDS_IN_TILE)} />
    </li>
  );
});

/** Bots that need no reading, several to a line. */
export function BotTiles({ bots }: { bots: Bot[] }) {
  return (
    <ul className="columns-[24rem] gap-3 py-1.5 [column-rule:1px_solid_var(--color-line)]">
      {bots.map((bot) => (
        <BotTile key={bot.id} bot={bot} />
      ))}
    </ul>
  );
}

function markOf({ status, failures }: Bot): Mark {
  if (status === "red") return failures.new === 0 && failures.known > 0 ? "known" : "fail";
  return status === "green" ? "pass" : "unknown";
}

/** The whole fleet in a few lines, one mark a bot. The lists below say the same in words. */
export function FleetMap({ bots }: { bots: Bot[] }) {
  return (
    <div aria-hidden className="flex flex-wrap gap-0.5 max-sm:hidden">
      {bots.map((bot) => (
        <Link key={bot.id} href={paths.bot(bot.id)} plain tabIndex={-1} className="flex hover:opacity-70">
          <ResultMark mark={markOf(bot)} label={`${bot.name}: ${bot.cause?.message ?? bot.status}`} />
        </Link>
      ))}
    </div>
  );
}
