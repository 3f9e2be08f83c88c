import type { Command } from "commander";
import type { OutputOf } from "@/lib/api/client";
import { getCommitStatus, type BotStatus } from "@/lib/api/commits";
import { describeFate } from "@/lib/triage/chains/describe";
import { shortSha } from "@/lib/triage/commit";
import { percent } from "@/lib/triage/figures";
import { withSession } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

const VERDICT_WORDS: Record<BotStatus["verdict"], string> = {
  "new-failures": "new failures",
  "failed-before": "failed before too",
  unknown: "failed, cannot compare",
  building: "building",
  waiting: "still to come",
  passed: "passed",
};

function botRow(bot: BotStatus): string[] {
  const isNew = bot.newFailureCount > 0;
  const [failure] = isNew ? bot.newFailures : bot.oldFailures;
  const more = (isNew ? bot.newFailureCount : bot.oldFailureCount) - 1;
  const detail = [
    failure?.test ?? failure?.message.split("\n")[0]?.slice(0, 100),
    more > 0 && `and ${more} more`,
    failure?.incidentId && `(incident ${failure.incidentId})`,
    !bot.build && bot.online === false && "offline",
  ];
  return [
    bot.name,
    VERDICT_WORDS[bot.verdict],
    bot.build ? `#${bot.build.number}` : "",
    detail.filter(Boolean).join(" "),
  ];
}

function describe({ commit, branch, answer, incidents, bots }: OutputOf<typeof getCommitStatus>): string {
  const suspicions = incidents.flatMap(({ id, title, probability, reasons }) => [
    `Incident ${id} (${percent(probability)}): ${title}`,
    ...reasons.map((reason) => `  - ${reason}`),
  ]);
  const heading = [commit.authorName, branch.name, describeFate(commit)].filter(Boolean).join(", ");
  return [
    `${shortSha(commit.sha)} ${commit.subject}\n${heading}`,
    `Did it break anything? ${answer}`,
    suspicions.join("\n"),
    bots.length > 0 && table([["BOT", "RESULT", "BUILD", "FAILURE"], ...bots.map(botRow)]),
    branch.mayLackCommits && "git does not have the history yet, and the master's change list may lack commits.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function register(program: Command): void {
  withApiOptions(program.command("status"))
    .description("say whether a commit broke anything, and which bots have yet to build it")
    .argument("<rev>", "a hash, pull request number, rNNN, DNNN or URL")
    .action(async (rev: string, options: ConnectionOptions & JsonOption) => {
      print(options, await withSession(options, ({ api }) => api(getCommitStatus, { rev })), describe);
    });
}
