import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Api } from "@/lib/api/client";
import { listRepositories } from "@/lib/api/repositories";
import { listSources, syncSource, type Source } from "@/lib/api/sources";
import { UserError } from "@/lib/errors";
import { withSession, type Session } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, printable } from "./shared/print";
import { describeState, findSource } from "./source";

const PROGRESS_EVERY_MS = 1000;

async function readAgain(api: Api, sources: Source[]): Promise<Source[]> {
  return (await api(listSources, {})).items.filter(({ id }) => sources.some((source) => source.id === id));
}

async function showProgress(api: Api, sources: Source[], finished: Promise<void>): Promise<void> {
  const over = finished.then(() => true);
  const shown = new Set<string>();
  while (!(await Promise.race([over, sleep(PROGRESS_EVERY_MS, false, { ref: false })]))) {
    const syncing = (await readAgain(api, sources)).filter(({ health }) => health === "syncing");
    const lines = syncing.map((source) => `${source.name}: ${describeState(source)}`);
    for (const line of lines.length > 0 ? lines : ["Reading git and triaging…"]) {
      if (!shown.has(line)) console.error(printable(line));
      shown.add(line);
    }
  }
}

async function sync({ api, finishWork }: Session, keys: string[], options: JsonOption): Promise<void> {
  const sources =
    keys.length > 0 ? await Promise.all(keys.map((key) => findSource(api, key))) : (await api(listSources, {})).items;
  for (const { id } of sources) await api(syncSource, { id });
  const finished = finishWork();
  await (options.json ? finished : showProgress(api, sources, finished));

  const items = await readAgain(api, sources);
  print(options, { items }, () => {
    const lines = items.map((source) => `${source.name}: ${source.builders} builders, ${describeState(source)}`);
    return lines.join("\n") || "There are no sources. Add one with `botsheriff source add`.";
  });
  const reasons = items.flatMap(({ name, staleReason }) =>
    staleReason ? `"${name}" was not synced: ${staleReason}` : [],
  );
  for (const { id, location, error } of (await api(listRepositories, {})).items) {
    if (error && items.some(({ repositoryId }) => repositoryId === id))
      reasons.push(`${location} was not fetched: ${error}`);
  }
  if (reasons.length > 0) throw new UserError("upstream", reasons.join("\n"));
}

export function register(program: Command): void {
  withApiOptions(program.command("sync"))
    .description("fetch what is new from the sources now, and triage it")
    .argument("[source...]", "their names, URLs or ids (default: all)")
    .action((keys: string[], options: ConnectionOptions & JsonOption) =>
      withSession(options, (session) => sync(session, keys, options)),
    );
}
