import { getBot, getBotStats, listBotBuilds, listBots, workerSchema } from "@/lib/api/bots";
import { numbersInCursor } from "@/lib/api/cursor";
import { toPage } from "@/lib/api/fields";
import { readBotStats } from "@/lib/db/bot-stats";
import { readBots } from "@/lib/db/bots";
import { readBotBuilds } from "@/lib/db/build-views";
import type { Db } from "@/lib/db/connection";
import { found } from "@/lib/errors";
import { sharedRoute, type Route } from "@/lib/server/route";

async function findBuilder(db: Db, id: number) {
  const select = { workers: true, source: { select: { syncedAt: true } } };
  return found(await db.builder.findUnique({ where: { id }, select }), `Bot ${id}`);
}

export const botsRoutes: Route[] = [
  sharedRoute(listBots, async ({ source, tag, platform, status, limit, cursor }, { db }) => {
    const [offset = 0] = numbersInCursor(cursor);
    const bots = await readBots(db, { sourceId: source, platform, tags: tag ? { has: tag } : undefined });
    const chosen = bots.filter((bot) => !status || bot.status === status);
    return toPage(chosen.slice(offset), limit, () => offset + limit);
  }),
  sharedRoute(getBot, async ({ id }, { db }) => {
    const [{ workers, source }, [bot]] = await Promise.all([findBuilder(db, id), readBots(db, { id })]);
    return { ...found(bot, `Bot ${id}`), workers: workerSchema.array().parse(workers), syncedAt: source.syncedAt };
  }),
  sharedRoute(listBotBuilds, async ({ id, limit, cursor }, { db }) => {
    await findBuilder(db, id);
    const [time, number = 0] = numbersInCursor(cursor, [1e14, 2 ** 31 - 1]);
    const builds = await readBotBuilds(
      db,
      id,
      limit + 1,
      time === undefined ? undefined : { startedAt: new Date(time), number },
    );
    return toPage(builds, limit, (last) => `${last.startedAt.getTime()}-${last.number}`);
  }),
  sharedRoute(getBotStats, async ({ id, days }, { db }) => {
    await findBuilder(db, id);
    return readBotStats(db, id, days);
  }),
];
