import {
  addSource,
  checkSource,
  listPresets,
  listSources,
  removeSource,
  syncSource,
  updateSource,
} from "@/lib/api/sources";
import {
  changeSource,
  createSource,
  deleteSource,
  readSource,
  readSources,
  refuseDuplicate,
  syncNow,
} from "@/lib/db/sources";
import { route, type Route, type RouteContext } from "@/lib/server/route";
import { addressOf, checkNewSource, type CheckedSource } from "@/lib/sources/check";
import { PRESETS } from "@/lib/sources/presets";

async function check(
  source: Parameters<typeof checkNewSource>[1],
  { db, pool, request }: RouteContext,
): Promise<CheckedSource> {
  await refuseDuplicate(db, addressOf(source));
  return checkNewSource({ pool, signal: request.signal }, source);
}

export const sourcesRoutes: Route[] = [
  route(listSources, async (_, { db }) => ({ items: await readSources(db), next: null })),
  route(listPresets, () => ({ items: PRESETS, next: null })),
  route(checkSource, check),
  route(addSource, async (source, context) => {
    const { id } = await createSource(context.db, source, await check(source, context));
    return readSource(context.db, id);
  }),
  route(updateSource, async (change, { db }) => {
    await changeSource(db, change);
    return readSource(db, change.id);
  }),
  route(removeSource, async ({ id }, context) => {
    await deleteSource(context, id);
    return { ok: true as const };
  }),
  route(syncSource, async ({ id }, { db }) => {
    await syncNow(db, id);
    return readSource(db, id);
  }),
];
