import path from "node:path";
import { addSource, syncSource } from "@/lib/api/sources";
import type { Context } from "@/lib/context";
import { UserError } from "@/lib/errors";
import { localSession } from "@/lib/server/local-session";
import { unpackRecording, type Recording } from "./recording";
import { startReplay, type Replay } from "./replay";
import { demoEndedAt } from "./setting";

const SOURCE_NAME = "Demo";
/** An older replay is made anew: its incidents would be too old to revert. */
const FRESH_SECONDS = 12 * 3600;

/** Keeps a recent replay, with whatever people did to its incidents, and removes an old one. */
async function chooseEnd({ db, dataDir }: Context, repository: string): Promise<number> {
  const now = Math.floor(Date.now() / 1000);
  const before = await demoEndedAt.read(db);
  if (before === 0 && (await db.source.count()) > 0) {
    throw new UserError("conflict", `${dataDir} holds real sources. Give the demo a folder of its own with --data.`);
  }
  if (now - before < FRESH_SECONDS) return before;
  await db.source.deleteMany({ where: { repository: { location: repository } } });
  await db.repository.deleteMany({ where: { location: repository } });
  await demoEndedAt.write(db, now);
  return now;
}

/** The replay has a new port each time. */
async function moveSource({ db }: Context, source: { id: number; url: string | null }, url: string): Promise<void> {
  await db.$transaction(async (tx) => {
    await tx.source.update({ where: { id: source.id }, data: { url } });
    await tx.$executeRaw`UPDATE "Build" SET url = replace(url, ${`${source.url}/`}, ${`${url}/`})
      WHERE "builderId" IN (SELECT id FROM "Builder" WHERE "sourceId" = ${source.id})`;
  });
}

/** Starts the replay of the lab's recording, and takes it in as any other master. No worker may be running. */
export async function installDemo(context: Context): Promise<Replay & Pick<Recording, "commits">> {
  const repository = path.join(context.dataDir, "toy-project.git");
  const { master, commits } = await unpackRecording(repository, await chooseEnd(context, repository));
  const replay = await startReplay(master);
  const { api, finishWork } = localSession(context);
  try {
    const source = await context.db.source.findFirst({
      where: { repository: { location: repository } },
      orderBy: { id: "asc" },
    });
    if (source) {
      await moveSource(context, source, replay.url);
      await api(syncSource, { id: source.id });
    } else {
      await api(addSource, { name: SOURCE_NAME, url: replay.url, repository });
    }
    await finishWork();
    return { ...replay, commits };
  } catch (error) {
    replay.close();
    throw error;
  }
}
