import { Badge } from "@/components/ui/badge";
import type { Bot } from "@/lib/api/bots";
import { counted, formatCount } from "@/lib/triage/figures";
import { isBehind } from "./filters";

/** Why not to take a bot's colour at its word. */
export function BotFlags({ bot }: { bot: Bot }) {
  const behind = bot.behindTip ?? 0;
  return (
    <>
      {bot.retired && <Badge>retired</Badge>}
      {bot.source.staging && <Badge title="On a staging master">staging</Badge>}
      {bot.online === false && !bot.retired && (
        <Badge tone="warn" title="None of its workers is connected">
          offline
        </Badge>
      )}
      {bot.staleReason && !bot.retired && (
        <Badge tone="warn" title={bot.staleReason}>
          stale
        </Badge>
      )}
      {isBehind(bot) && (
        <Badge title={`${counted(behind, "commit")} behind the tip`}>{formatCount(behind)} behind</Badge>
      )}
    </>
  );
}

export function FailureCounts({ failures }: Pick<Bot, "failures">) {
  return (
    <>
      {failures.new > 0 && (
        <Badge tone="bad" title="Failures that the build before did not have">
          {formatCount(failures.new)} new
        </Badge>
      )}
      {failures.known > 0 && (
        <Badge title="Failures that the build before had too">{formatCount(failures.known)} known</Badge>
      )}
    </>
  );
}
