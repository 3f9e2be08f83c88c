import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Pool } from "pg";
import { currentSnapshot } from "@/lib/db/snapshot";

const MAX_BYTES = 64 * 2 ** 20;
/** Replies also depend on the clock: a snooze ends, a bot has been quiet for a day. */
const KEPT_MS = 10_000;

interface Reply {
  body: Uint8Array<ArrayBuffer>;
  etag: string;
}

export type ShareReply = (request: Request, read: () => Promise<unknown>) => Promise<Response>;

function replyOf(output: unknown): Reply {
  const body = Buffer.from(JSON.stringify(output));
  return { body, etag: `"${hash("sha1", body, "base64url")}"` };
}

/** Open pages ask the same questions every two seconds, so under one snapshot each is worked out once for all who ask. */
export function shareReplies(pool: Pool): ShareReply {
  const replies = new LRUCache<string, Reply, () => Promise<unknown>>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ body }, key) => body.length + key.length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: read }) => replyOf(await read()),
  });
  return async ({ url, headers }, read) => {
    const key = `${await currentSnapshot(pool)} ${url}`;
    const forceRefresh = headers.get("cache-control") === "no-cache";
    const { body, etag } = await replies.forceFetch(key, { context: read, forceRefresh });
    const known = headers.get("if-none-match")?.includes(etag);
    return new Response(known ? null : body, {
      status: known ? 304 : 200,
      headers: { "content-type": "application/json", "cache-control": "private, no-cache", etag },
    });
  };
}
