import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { chunk } from "es-toolkit";
import { Hono } from "hono";
import { ERROR_STATUS, found, UserError } from "@/lib/errors";
import { select, wholeNumber } from "./query";
import { COLLECTIONS, type Collection, type RecordedMaster, type Row } from "./recording";

const ID_FIELDS: Partial<Record<Collection, string>> = { buildsets: "bsid", sourcestamps: "ssid" };
const idField = (collection: Collection): string => ID_FIELDS[collection] ?? collection.replace(/s$/, "id");

/** Buildbot pages these in its database, and then reports the page's length as the total. */
const TOTAL_IS_PAGE: Collection[] = ["builds", "buildrequests", "buildsets", "changes"];

interface Located {
  collection: Collection;
  rows: Row[];
  /** The path names one item. */
  single: boolean;
}

function childrenOf(master: RecordedMaster, { collection, rows: [parent] }: Located, child: Collection): Row[] {
  const key = idField(collection);
  const rows = master.collections[child];
  if (!parent) return [];
  if (collection !== "builds" || child !== "changes") return rows.filter((row) => row[key] === parent[key]);
  const changeIds = master.buildChanges[Number(parent[key])] ?? [];
  return changeIds.flatMap((id) => rows.filter(({ changeid }) => changeid === id));
}

/** Walks a path such as `builders/2/builds/7/steps`. */
function locate(master: RecordedMaster, segments: string[]): Located {
  let located: Located | undefined;
  for (const [name, key] of chunk(segments, 2)) {
    const collection = found(
      COLLECTIONS.find((known) => known === name),
      "The path",
    );
    const rows: Row[] = located ? childrenOf(master, located, collection) : master.collections[collection];
    const numeric = located && ["builds", "steps"].includes(collection) ? "number" : idField(collection);
    const isNamed = (row: Row): boolean => [String(row[numeric]), row.slug ?? row.name].includes(key);
    located = { collection, rows: key === undefined ? rows : rows.filter(isNamed), single: key !== undefined };
  }
  return found(located, "The path");
}

/** A long log is asked for in many pages. */
const linesOfLog = new WeakMap<Row, string[]>();

function logContents(master: RecordedMaster, log: Row, query: URLSearchParams): Row {
  const lines = linesOfLog.get(log) ?? master.logText[Number(log.logid)]?.match(/[^\n]*\n/g) ?? [];
  linesOfLog.set(log, lines);
  const firstline = wholeNumber(query.get("offset") ?? "0", "offset");
  const limit = query.has("limit") ? wholeNumber(query.get("limit") ?? "", "limit") : lines.length - firstline;
  if (limit <= 0) throw new UserError("not-found", "No lines were found.");
  return { logid: log.logid, firstline, content: lines.slice(firstline, firstline + limit).join("") };
}

function answer(master: RecordedMaster, segments: string[], query: URLSearchParams): Row {
  const last = segments.at(-1);
  if (last === "contents" || last === "properties") {
    const item = found(locate(master, segments.slice(0, -1)).rows[0], "The item");
    const reply =
      last === "contents" ? { logchunks: [logContents(master, item, query)] } : { properties: [item.properties] };
    return { ...reply, meta: {} };
  }
  const { collection, rows, single } = locate(master, segments);
  if (single) found(rows[0], "The item");
  const selected = select(rows, query, master.collections[collection]);
  const total = TOTAL_IS_PAGE.includes(collection) && query.has("limit") ? selected.rows.length : selected.total;
  // Buildbot picks a page of changes in the order asked for, and then gives it backwards.
  const isBackwards = segments.join() === "changes" && query.has("order");
  return { [collection]: isBackwards ? selected.rows.reverse() : selected.rows, meta: single ? {} : { total } };
}

/** A stream that greets and then stays silent, since nothing happens in a recording. */
function events(): Response {
  const handshake = new TextEncoder().encode("event: handshake\ndata: replay\n\n");
  const stream = new ReadableStream({ start: (controller) => controller.enqueue(handshake) });
  return new Response(stream, { headers: { "content-type": "text/event-stream" } });
}

export interface Replay {
  url: string;
  close: () => void;
}

/** Answers on loopback as the recorded Buildbot master did. It takes no orders. */
export async function startReplay(master: RecordedMaster): Promise<Replay> {
  const app = new Hono()
    .get("/api/v2/:path{.+}", ({ req }) =>
      Response.json(answer(master, req.param("path").split("/").filter(Boolean), new URL(req.url).searchParams)),
    )
    .get("/sse/listen/*", events)
    .get("/", ({ text }) => text("This is the demo's replay of a Buildbot master. It has no pages."))
    .onError((error) =>
      Response.json({ error: error.message }, { status: error instanceof UserError ? ERROR_STATUS[error.code] : 500 }),
    );
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
