import { existsSync } from "node:fs";
import path from "node:path";
import { Option, type Command } from "commander";
import type { Api } from "@/lib/api/client";
import { addSource, listSources, removeSource, type NewSource, type Source } from "@/lib/api/sources";
import { found } from "@/lib/errors";
import { PRESETS } from "@/lib/sources/presets";
import { withSession } from "./shared/connect";
import { wholeNumber, withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

type Options = ConnectionOptions & JsonOption;
type AddOptions = Options & Partial<Omit<NewSource, "url" | "repository">> & { repo?: string };

/** By its name, URL or id. */
export async function findSource(api: Api, key: string): Promise<Source> {
  const { items } = await api(listSources, {});
  const named = items.find(({ name, url }) => key === name || key.replace(/\/$/, "") === url);
  return found(named ?? items.find(({ id }) => String(id) === key), `The source "${key}"`);
}

export function describeState({ health, staleReason, syncedAt, progress }: Source): string {
  const { listed, unread, retrying } = progress;
  if (staleReason) return `stale: ${staleReason}`;
  if (health === "syncing") {
    return syncedAt || listed > 0
      ? `syncing: ${Math.floor(listed * 100)}% listed, ${unread} builds to read`
      : "not synced yet";
  }
  return retrying > 0 ? `ok, but the logs of ${retrying} of its builds could not be fetched yet` : "ok";
}

function describeSources({ items }: { items: Source[] }): string {
  if (items.length === 0) return "There are no sources. Add one with `botsheriff source add URL --repo REPOSITORY`.";
  const rows = items.map((source) => {
    const { id, name, kind, url, builders } = source;
    return [String(id), name, kind, url ?? "", String(builders), describeState(source)];
  });
  return table([["ID", "NAME", "KIND", "URL", "BUILDERS", "STATE"], ...rows]);
}

async function add(url: string, { json, data, server, repo, ...given }: AddOptions, command: Command): Promise<void> {
  const preset = PRESETS.find(({ id }) => id === url)?.source;
  // The server has another working folder.
  const repository = repo && existsSync(repo) ? path.resolve(repo) : (repo ?? preset?.repository);
  if (!repository) command.error("error: required option '--repo <repository>' not specified");
  const input = { url, ...preset, ...given, repository };
  const source = await withSession({ data, server }, ({ api }) => api(addSource, input));
  print(
    { json },
    source,
    ({ name, branch }) =>
      `Added "${name}", on the branch ${branch}. \`botsheriff serve\` follows it; \`botsheriff sync\` fetches it once.`,
  );
}

export function register(program: Command): void {
  const source = program.command("source").description("add, list and remove the servers that are watched");

  withApiOptions(source.command("add"))
    .description("check a Buildbot master or Jenkins server and its git repository, and watch it")
    .argument("<url>", `its address, or a preset: ${PRESETS.map(({ id }) => id).join(", ")}`)
    .option("--repo <repository>", "the git URL to mirror, or the path of a checkout")
    .addOption(new Option("--kind <kind>", "what it runs (default: buildbot)").choices(["buildbot", "jenkins"]))
    .option("--name <name>", "what to call it (default: its address)")
    .option("--branch <branch>", "the branch of builds that name none (default: the repository's)")
    .option("--staging", "its builders alone never justify a revert")
    .option("--backfill-days <days>", "how far back from its newest build to read (default: 3)", wholeNumber)
    .option("--poll-seconds <seconds>", "the time between polls (default: 30)", wholeNumber)
    .option("--timeout-seconds <seconds>", "how long one request may take (default: 30)", wholeNumber)
    .option("--credentials-variable <name>", "the BOTSHERIFF_SOURCE_… environment variable that holds user:password")
    .action(add);

  withApiOptions(source.command("list"))
    .description("show each source, with its health and progress")
    .action(async (options: Options) => {
      print(options, await withSession(options, ({ api }) => api(listSources, {})), describeSources);
    });

  withApiOptions(source.command("remove"))
    .description("stop watching a source, and delete its builds and logs")
    .argument("<source>", "its name, URL or id")
    .action((key: string, options: Options) =>
      withSession(options, async ({ api }) => {
        const { id, name } = await findSource(api, key);
        await api(removeSource, { id });
        print(options, { id, name }, () => `Removed "${name}".`);
      }),
    );
}
