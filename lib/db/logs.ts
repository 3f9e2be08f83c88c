import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { LogRecord } from "@/lib/sources/adapter";
import { logBlocks } from "@/lib/sources/log-blocks";
import type { Db } from "./connection";

const [compress, decompress] = [promisify(gzip), promisify(gunzip)];
/** Each 16 KiB, the default, would be a trip to another thread. */
const IN_ONE_GO = { chunkSize: 320 * 1024 };
const CHUNKS_PER_QUERY = 16;

export interface Chunk {
  firstLine: number;
  lineCount: number;
  data: Uint8Array;
}

async function insertChunks(db: Db, logId: number, chunks: Chunk[]): Promise<void> {
  await db.logChunk.createMany({ data: chunks.map((chunk) => ({ ...chunk, logId, data: Buffer.from(chunk.data) })) });
}

/**
 * Redacts, compresses and stores a log of any size, a few chunks at a time. The build is `listed` meanwhile, so
 * nobody uses half a log, and whoever tries again deletes its logs first.
 */
export async function storeLog(db: Db, buildId: number, log: LogRecord): Promise<{ id: number; lineCount: number }> {
  const { stepNumber, name, text, parse = true } = log;
  let id: number | undefined;
  let chunks: Chunk[] = [];
  let lineCount = 0;
  async function flush(): Promise<number> {
    const data = { buildId, stepNumber, name, lineCount, pruned: text === null, parserVersion: parse ? 0 : null };
    const select = { id: true };
    ({ id } = await (id ? db.log.update({ where: { id }, data, select }) : db.log.create({ data, select })));
    if (chunks.length > 0) await insertChunks(db, id, chunks);
    chunks = [];
    return id;
  }
  for await (const block of logBlocks(text ?? [])) {
    chunks.push({ firstLine: lineCount + 1, lineCount: block.lineCount, data: await compress(block.text) });
    lineCount += block.lineCount;
    if (chunks.length === CHUNKS_PER_QUERY) await flush();
  }
  return { id: await flush(), lineCount };
}

export interface LineRange {
  /** Counted from 1. */
  from?: number;
  /** The last line wanted. */
  to?: number;
}

/** The chunks that hold any of the lines, in order, as UTF-8 in which each line ends in a newline. */
export async function* readLogChunks(
  db: Db,
  logId: number,
  { from = 1, to = Infinity }: LineRange = {},
): AsyncIterable<{ firstLine: number; lineCount: number; bytes: Buffer }> {
  for (let next = from; next <= to;) {
    const chunks = await db.$queryRaw<Chunk[]>`
      SELECT "firstLine", "lineCount", data FROM "LogChunk"
      WHERE "logId" = ${logId} AND "firstLine" <= ${Math.min(to, 2 ** 31 - 1)}
        AND "firstLine" >= (SELECT max("firstLine") FROM "LogChunk" WHERE "logId" = ${logId} AND "firstLine" <= ${next})
      ORDER BY "firstLine" LIMIT ${CHUNKS_PER_QUERY}`;
    const wanted = chunks.filter(({ firstLine, lineCount }) => firstLine + lineCount > next);
    // All at once, so that the thread pool's cores share the work.
    const texts = wanted.map(async ({ data, ...place }) => ({ ...place, bytes: await decompress(data, IN_ONE_GO) }));
    for (const text of await Promise.all(texts)) {
      next = text.firstLine + text.lineCount;
      yield text;
    }
    if (chunks.length < CHUNKS_PER_QUERY) return;
  }
}

/** A log's lines, a chunk at a time. */
export async function* readLogLines(
  db: Db,
  logId: number,
  { from = 1, to = Infinity }: LineRange = {},
): AsyncIterable<{ firstLine: number; lines: string[] }> {
  for await (const { firstLine, lineCount, bytes } of readLogChunks(db, logId, { from, to })) {
    const skipped = Math.max(0, from - firstLine);
    const lines = bytes.toString().split("\n", Math.min(lineCount, to - firstLine + 1));
    yield { firstLine: firstLine + skipped, lines: lines.slice(skipped) };
  }
}
