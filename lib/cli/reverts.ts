import { Option, type Command } from "commander";
import { listReverts } from "@/lib/api/commits";
import { UserError } from "@/lib/errors";
import type { RevertsReport } from "@/lib/git/reverts-since";
import { shortSha } from "@/lib/triage/commit";
import { withSession, type Session } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

interface Options extends ConnectionOptions, JsonOption {
  since?: string;
  repo?: string;
  to?: string;
}

async function askServer({ api, finishWork }: Session, since: string | undefined): Promise<RevertsReport> {
  const ask = (cursor?: string) => api(listReverts, { since, cursor, limit: since ? 500 : 50 });
  const { next, ...report } = await ask().catch(async (error: unknown) => {
    // Asking for an old commit starts a fetch of the history back to it.
    if (!(error instanceof UserError && error.code === "not-found")) throw error;
    await finishWork();
    return ask().catch(() => {
      throw new UserError(
        "not-found",
        `No commit "${since}" was found. The server looks back 20,000 commits for a hash; --repo searches them all.`,
      );
    });
  });
  for (let cursor = since ? next : null; cursor !== null;) {
    const page = await ask(cursor);
    report.items.push(...page.items);
    cursor = page.next;
  }
  return report;
}

async function askGit(repo: string, { since, to }: Options): Promise<RevertsReport> {
  if (!since) throw new UserError("invalid", "--repo needs --since.");
  const { revertsSince } = await import("@/lib/git/reverts-since");
  return revertsSince(repo, since, to);
}

function describe({ items, pinned, unresolved, mayLackCommits }: RevertsReport): string {
  const rows = items.map(({ commit, revert, partial }) => [
    shortSha(commit.sha),
    `${shortSha(revert.sha)}${partial ? " (partly)" : ""}`,
    revert.time.slice(0, 10),
    commit.relandedBy ? shortSha(commit.relandedBy.sha) : "no",
    commit.subject,
  ]);
  const nothing = pinned ? `Nothing in ${shortSha(pinned.sha)} is known to have been reverted later.` : "No reverts.";
  const orphans = unresolved.map(({ sha, subject }) => `  ${shortSha(sha)}  ${subject}`);
  return [
    rows.length > 0 ? table([["COMMIT", "REVERTED BY", "ON", "RELANDED", "SUBJECT"], ...rows]) : nothing,
    ...(orphans.length > 0 ? ["", "What these revert was not found; it may be older:", ...orphans] : []),
    ...(mayLackCommits
      ? ["", "git does not have the history yet, and the master's change list may lack commits."]
      : []),
  ].join("\n");
}

export function register(program: Command): void {
  withApiOptions(program.command("reverts"))
    .description("list what a pinned commit contains that was reverted later, and whether it has relanded")
    .option(
      "--since <rev>",
      "the pinned commit: a hash, pull request number, rNNN or DNNN (default: list recent reverts)",
    )
    .addOption(
      new Option("--repo <dir>", "read this git repository; no server is needed").conflicts(["server", "data"]),
    )
    .option("--to <rev>", "with --repo, where to look up to (default: the default branch)")
    .action(async (options: Options) => {
      if (options.to && !options.repo) throw new UserError("invalid", "--to needs --repo.");
      const report = options.repo
        ? await askGit(options.repo, options)
        : await withSession(options, (session) => askServer(session, options.since));
      print(options, report, describe);
    });
}
