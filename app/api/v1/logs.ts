import { Readable } from "node:stream";
import { numbersInCursor } from "@/lib/api/cursor";
import { downloadLog, getLog, getLogLines, searchLog } from "@/lib/api/logs";
import type { Db } from "@/lib/db/connection";
import { readLog, searchLogText } from "@/lib/db/log-views";
import { readLogChunks, readLogLines } from "@/lib/db/logs";
import { found, UserError } from "@/lib/errors";
import { route, type Route } from "@/lib/server/route";

const findLog = async (db: Db, id: number) => found(await db.log.findUnique({ where: { id } }), `Log ${id}`);

export const logsRoutes: Route[] = [
  route(getLog, ({ id }, { db }) => readLog(db, id)),
  route(getLogLines, async ({ id, from, count }, { db }) => {
    await findLog(db, id);
    const parts = [];
    for await (const { lines } of readLogLines(db, id, { from, to: from + count - 1 })) parts.push(lines);
    return { from, lines: parts.flat() };
  }),
  route(searchLog, async ({ id, cursor, ...search }, { db }) => {
    await findLog(db, id);
    const [from = 1] = numbersInCursor(cursor);
    return searchLogText(db, id, { ...search, from });
  }),
  route(downloadLog, async ({ id }, { db }) => {
    if ((await findLog(db, id)).pruned) throw new UserError("not-found", `The text of log ${id} has been deleted.`);
    const text = Readable.from(readLogChunks(db, id)).map(({ bytes }: { bytes: Buffer }) => bytes);
    return new Response(Readable.toWeb(text) as ReadableStream<Uint8Array>, {
      headers: {
        "content-type": "text/plain; charset=utf-8",
        "content-disposition": `attachment; filename="log-${id}.txt"`,
        "x-content-type-options": "nosniff",
      },
    });
  }),
];
