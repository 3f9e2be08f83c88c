import { stripVTControlCharacters } from "node:util";
import { escapeRegExp } from "es-toolkit";
import { logSchema, type Log } from "@/lib/api/logs";
import { found } from "@/lib/errors";
import type { Db } from "./connection";
import { readLogChunks } from "./logs";

const FAILURES_SHOWN = 500;
/** One request searches about this much text. */
const SEARCH_BYTES = 16 * 2 ** 20;
const MATCH_CONTEXT = 150;

export async function readLog(db: Db, id: number): Promise<Log> {
  const row = await db.log.findUnique({
    where: { id },
    include: { build: { include: { builder: { select: { id: true, name: true } } } } },
  });
  const { build, stepNumber: number, ...log } = found(row, `Log ${id}`);
  const [step, failures, failureCount] = await Promise.all([
    db.step.findUnique({ where: { buildId_number: { buildId: build.id, number } } }),
    db.$queryRaw`
      SELECT id, kind, detail->>'test' AS test, message, detail->'log' AS log FROM "Failure"
      WHERE "buildId" = ${build.id} AND "logId" = ${id} ORDER BY "buildId", id LIMIT ${FAILURES_SHOWN}`,
    db.failure.count({ where: { logId: id } }),
  ]);
  return logSchema.parse({
    ...log,
    step: step ?? { number, name: "" },
    build,
    bot: build.builder,
    failures,
    failureCount,
  });
}

export interface LogMatches {
  items: { line: number; text: string }[];
  /** The line to go on from. */
  next: string | null;
}

/** Searches the text as it is shown, without its colour codes. */
export async function searchLogText(
  db: Db,
  logId: number,
  { q, matchCase, from, limit }: { q: string; matchCase: boolean; from: number; limit: number },
): Promise<LogMatches> {
  const pattern = new RegExp(escapeRegExp(q), matchCase ? "" : "i");
  const items: LogMatches["items"] = [];
  let searched = 0;
  for await (const { firstLine, bytes } of readLogChunks(db, logId, { from })) {
    if (searched > SEARCH_BYTES) return { items, next: String(firstLine) };
    searched += bytes.length;
    const text = bytes.toString();
    const coloured = text.includes("\u001B");
    if (!coloured && !pattern.test(text)) continue;
    for (const [index, raw] of text.split("\n").entries()) {
      const shown = coloured ? stripVTControlCharacters(raw) : raw;
      const [line, at] = [firstLine + index, shown.search(pattern)];
      if (at < 0 || line < from) continue;
      if (items.length === limit) return { items, next: String(line) };
      items.push({ line, text: shown.slice(Math.max(0, at - MATCH_CONTEXT), at + q.length + MATCH_CONTEXT) });
    }
  }
  return { items, next: null };
}
