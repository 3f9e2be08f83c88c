import { clamp, takeWhile, union } from "es-toolkit";
import { isGreen } from "@/lib/api/builds";
import type { SourceClient } from "../adapter";
import type { Cursor, KnownBuilder } from "./cursor";
import {
  buildRecords,
  listBuilders,
  listBuilds,
  PAGE,
  withChanges,
  withWorkers,
  type BuildbotListing,
} from "./listing";
import type { RestBuild } from "./rest";

const DAY = 86_400;
/** How far back a builder with no green build in the window is listed build by build. */
const LOOK_BACK = 20;

type Backfill = Cursor["backfill"];
type Page = Awaited<ReturnType<typeof listBuilds>>;

const passed = ({ results }: RestBuild): boolean => isGreen(results);

function backfilled(
  client: SourceClient,
  cursor: Cursor,
  builds: RestBuild[],
  change: Partial<Backfill>,
): BuildbotListing {
  const green = builds.filter(passed).map(({ builderid }) => builderid);
  const backfill = { ...cursor.backfill, ...change };
  const liveAfter = (backfill.liveAfter ?? Infinity) * 1000;
  return {
    cursor: { ...cursor, backfill: { ...backfill, settled: union(backfill.settled, green) } },
    builds: buildRecords(client, cursor, builds).map((build) => ({
      ...build,
      backfilled: build.finishedAt !== null && build.finishedAt.getTime() <= liveAfter,
    })),
    progress: backfill.done ? 1 : clamp(backfill.days / (client.options.backfillDays || 1), 0, 0.99),
  };
}

/** Takes in a page of builds, newest first, as far as the window reaches. */
function windowPage(client: SourceClient, cursor: Cursor, { ids, builds }: Page): BuildbotListing {
  const { backfillDays } = client.options;
  const { until, oldest } = cursor.backfill;
  const daysOld = (build: RestBuild | undefined): number => (until - (build?.started_at ?? until)) / DAY;
  const outside = builds.find((build) => daysOld(build) > backfillDays);
  const inside = builds.filter(({ buildid }) => buildid > (outside?.buildid ?? -1));
  const exhausted = !outside && ids.length < PAGE;
  return backfilled(client, cursor, inside, {
    oldest: outside ? outside.buildid + 1 : Math.min(oldest, ...ids),
    // Just short of the whole while builds remain, however the window's edge falls.
    days: outside ? backfillDays : Math.min(daysOld(builds.at(-1)), backfillDays - 1e-6),
    exhausted,
    done: exhausted,
  });
}

/** The first listing of a master, or the first since its ids were reset. */
export async function begin(client: SourceClient, before: Cursor | null): Promise<BuildbotListing> {
  const page = await listBuilds(client, { order: "-buildid" });
  const [newest] = page.builds;
  const until = newest?.started_at ?? 0;
  const { builders, cursor: started } = await withWorkers(client, {
    builders: await listBuilders(client),
    buildersAskedAt: Date.now(),
    workersAskedAt: 0,
    anchor: newest ? { buildid: newest.buildid, builderid: newest.builderid, started_at: until } : null,
    gap: null,
    lastChange: 0,
    firstSequence: before ? before.firstSequence + before.lastChange : 0,
    backfill: {
      until,
      oldest: (page.ids[0] ?? 0) + 1,
      days: 0,
      exhausted: false,
      settled: [],
      done: false,
      liveAfter: before && (before.anchor?.started_at ?? 0),
    },
  });
  const { cursor, changes } = await withChanges(client, started, until - (client.options.backfillDays + 1) * DAY);
  return { ...windowPage(client, cursor, page), builders, changes, reset: before !== null };
}

/** A quiet builder's last builds, or a red one's back to its last green: without that its range would be open. */
async function lookBack(client: SourceClient, { id }: KnownBuilder, below: number): Promise<RestBuild[]> {
  const list = async (query: Parameters<typeof listBuilds>[1]): Promise<RestBuild[]> =>
    (await listBuilds(client, query, `builders/${id}/builds`)).builds;
  const recent = await list({ buildid__lt: below, order: "-buildid", limit: LOOK_BACK });
  const green = recent.findIndex(passed);
  if (green >= 0) return [...recent.slice(0, green), ...takeWhile(recent.slice(green), passed)];
  if (recent.length < LOOK_BACK) return recent;
  const [lastGreen] = await list({ buildid__lt: below, results__eq: [0, 1], order: "-buildid", limit: 1 });
  if (!lastGreen) return recent.slice(0, 1);
  const firstRed = await list({ buildid__gt: lastGreen.buildid, order: "buildid", limit: 1 });
  return [...recent.slice(0, 1), ...firstRed, lastGreen];
}

export const isBackfilled = ({ options }: SourceClient, { backfill }: Cursor): boolean =>
  backfill.done && (backfill.exhausted || backfill.days >= options.backfillDays);

/** One step further into the past. */
export async function backfillMore(client: SourceClient, cursor: Cursor): Promise<BuildbotListing> {
  const { oldest, days, settled } = cursor.backfill;
  if (days < client.options.backfillDays) {
    return windowPage(client, cursor, await listBuilds(client, { buildid__lt: oldest, order: "-buildid" }));
  }
  const builder = cursor.builders.find(({ id, retired }) => !retired && !settled.includes(id));
  if (builder) {
    return backfilled(client, cursor, await lookBack(client, builder, oldest), { settled: [...settled, builder.id] });
  }
  const running = await listBuilds(client, { buildid__lt: oldest, complete: false, order: "-buildid" });
  return backfilled(client, cursor, running.builds, { done: true });
}
