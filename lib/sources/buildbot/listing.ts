import type { BuildRecord, ChangeRecord, Listing, SourceClient } from "../adapter";
import type { Query } from "../http";
import type { Cursor, KnownBuilder } from "./cursor";
import { builderRecords, buildRecord, changeRecords, PROPERTIES } from "./records";
import { getBuilders, getBuilds, getChanges, getWorkers, type RestBuild } from "./rest";

/** With `limit`, `meta.total` is only the page's length, so lists are paged by id until a page is short. */
export const PAGE = 200;
const MAX_CHANGE_PAGES = 50;

export type BuildbotListing = Listing<Cursor>;

export function listBuilds({ http }: SourceClient, query: Query, path = "builds"): ReturnType<typeof getBuilds> {
  return getBuilds(http, path, { limit: PAGE, ...query, property: PROPERTIES });
}

export async function listBuilders({ http }: SourceClient): Promise<KnownBuilder[]> {
  return (await getBuilders(http)).map(({ builderid, name, tags, masterids }) => ({
    id: builderid,
    name,
    tags: tags.toSorted(),
    retired: masterids.length === 0,
  }));
}

export async function withWorkers({ http }: SourceClient, cursor: Cursor): Promise<BuildbotListing> {
  const builders = builderRecords(cursor.builders, await getWorkers(http));
  return { builders, cursor: { ...cursor, workersAskedAt: Date.now() } };
}

export function buildRecords(client: SourceClient, { builders }: Cursor, builds: RestBuild[]): BuildRecord[] {
  const names = new Map(builders.map(({ id, name }) => [id, name]));
  return builds.flatMap((build) => {
    const builder = names.get(build.builderid);
    return builder === undefined ? [] : buildRecord(client, builder, build);
  });
}

/**
 * The master's one list of changes, back to the last one known or to `since`. The list of a single build is never
 * used: it is too long on a red builder, and lacks commits on LLVM's master.
 */
export async function withChanges(
  { http }: SourceClient,
  cursor: Cursor,
  since = 0,
): Promise<{ cursor: Cursor; changes: ChangeRecord[] }> {
  const changes = [];
  for (let below: number | undefined, pages = 0; pages < MAX_CHANGE_PAGES; pages++) {
    const query = { changeid__gt: cursor.lastChange, changeid__lt: below, order: "-changeid", limit: PAGE };
    const page = await getChanges(http, "changes", query);
    changes.push(...page);
    if (page.length < PAGE || page.every(({ when_timestamp }) => when_timestamp < since)) break;
    below = Math.min(...page.map(({ changeid }) => changeid));
  }
  return {
    cursor: { ...cursor, lastChange: Math.max(cursor.lastChange, ...changes.map(({ changeid }) => changeid)) },
    changes: changeRecords(changes, cursor.firstSequence),
  };
}
