import { chunk } from "es-toolkit";
import type { KnownBuild, SourceClient } from "../adapter";
import { backfillMore, begin, isBackfilled } from "./backfill";
import { cursorSchema, type Cursor } from "./cursor";
import {
  buildRecords,
  listBuilders,
  listBuilds,
  PAGE,
  withChanges,
  withWorkers,
  type BuildbotListing,
} from "./listing";
import { getBuildIds, type RestBuild } from "./rest";

const BUILDERS_EVERY_MS = 5 * 60_000;
const WORKERS_EVERY_MS = 5000;
/** A backfill gives way this often to what is new. */
const BACKFILL_TURN_MS = 2000;
/** Keeps a URL under what proxies accept. */
const IDS_PER_REQUEST = 100;

type Listings = AsyncGenerator<BuildbotListing, Cursor>;

/** The first id missing above `after`, if it is near enough to the end that one page covers both. */
function firstGap(after: number, ids: number[]): number | null {
  const present = new Set(ids);
  const newest = Math.max(after, ...ids);
  for (let id = Math.max(after + 1, newest - PAGE / 2); id < newest; id++) if (!present.has(id)) return id;
  return null;
}

async function withNewBuilds(client: SourceClient, before: Cursor, builds: RestBuild[]): Promise<BuildbotListing> {
  const unknown = builds.some(({ builderid }) => !before.builders.some(({ id }) => id === builderid));
  const refreshed = unknown
    ? await withWorkers(client, { ...before, builders: await listBuilders(client), buildersAskedAt: Date.now() })
    : { cursor: before };
  const { cursor, changes } = await withChanges(client, refreshed.cursor);
  return { ...refreshed, cursor, changes, builds: buildRecords(client, cursor, builds) };
}

/** Builds that have started since the anchor. Gives null, and lists nothing, if the master's ids were reset. */
async function* startedBuilds(client: SourceClient, cursor: Cursor): AsyncGenerator<BuildbotListing, Cursor | null> {
  for (let more = true; more;) {
    const { anchor, gap } = cursor;
    const { ids, builds } = await listBuilds(client, { buildid__ge: gap ?? anchor?.buildid ?? 0, order: "buildid" });
    const same = builds.find(({ buildid }) => buildid === anchor?.buildid);
    if (anchor && (same?.started_at !== anchor.started_at || same.builderid !== anchor.builderid)) return null;
    const news = builds.filter((build) => build !== same);
    const newest = builds.at(-1);
    if (!newest || (news.length === 0 && gap === null)) break;
    const { buildid, builderid, started_at } = newest;
    const moved = { anchor: { buildid, builderid, started_at }, gap: anchor && firstGap(anchor.buildid, ids) };
    const listing = await withNewBuilds(client, { ...cursor, ...moved }, news);
    yield listing;
    cursor = listing.cursor;
    more = ids.length === PAGE;
  }
  return cursor;
}

/** Builds end in any order, so those last seen running are compared with those that still are. */
async function* finishedBuilds(
  client: SourceClient,
  cursor: Cursor,
  running: KnownBuild[],
): AsyncIterable<BuildbotListing> {
  if (running.length === 0) return;
  const stillRunning = await getBuildIds(client.http, "builds", {
    complete: false,
    buildid__ge: Math.min(...running.map(({ externalId }) => Number(externalId))),
    field: ["buildid", "complete"],
    limit: 10_000,
  });
  const ids = new Set(stillRunning.map(({ buildid }) => String(buildid)));
  const ended = running.filter(({ externalId }) => !ids.has(externalId));
  for (const some of chunk(ended, IDS_PER_REQUEST)) {
    const starts = new Map(some.map(({ externalId, startedAt }) => [externalId, startedAt.getTime()]));
    const listed = await listBuilds(client, { buildid__eq: [...starts.keys()] });
    const builds = listed.builds.filter(({ buildid, started_at }) => starts.get(String(buildid)) === started_at * 1000);
    const vanished = [...starts.keys()].filter((id) => !builds.some(({ buildid }) => String(buildid) === id));
    yield { cursor, builds: buildRecords(client, cursor, builds), vanished };
  }
}

/** One request at most, so that an idle poll stays within three. New builders are stored with the next workers. */
async function* fleet(client: SourceClient, cursor: Cursor): Listings {
  const now = Date.now();
  if (now - cursor.workersAskedAt < WORKERS_EVERY_MS) return cursor;
  const buildersAreDue =
    now - cursor.buildersAskedAt > BUILDERS_EVERY_MS && cursor.workersAskedAt > cursor.buildersAskedAt;
  const listing = buildersAreDue
    ? { cursor: { ...cursor, builders: await listBuilders(client), buildersAskedAt: now } }
    : await withWorkers(client, cursor);
  yield listing;
  return listing.cursor;
}

async function* news(client: SourceClient, before: Cursor | null, running: KnownBuild[]): Listings {
  const cursor = before && (yield* startedBuilds(client, before));
  if (!cursor) {
    const listing = await begin(client, before);
    yield listing;
    return listing.cursor;
  }
  yield* finishedBuilds(client, cursor, running);
  return yield* fleet(client, cursor);
}

export async function* poll(
  client: SourceClient,
  state: { cursor: unknown; running: KnownBuild[] },
): AsyncIterable<BuildbotListing> {
  let cursor = yield* news(client, cursorSchema.nullable().parse(state.cursor), state.running);
  const until = Date.now() + BACKFILL_TURN_MS;
  while (!isBackfilled(client, cursor) && Date.now() < until) {
    const listing = await backfillMore(client, cursor);
    yield listing;
    cursor = listing.cursor;
  }
}
