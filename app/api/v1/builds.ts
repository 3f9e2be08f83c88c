import { getBuild, listBuildFailures } from "@/lib/api/builds";
import { numbersInCursor } from "@/lib/api/cursor";
import { toPage } from "@/lib/api/fields";
import { readBuild, readBuildFailures } from "@/lib/db/build-views";
import { found } from "@/lib/errors";
import { sharedRoute, type Route } from "@/lib/server/route";

export const buildsRoutes: Route[] = [
  sharedRoute(getBuild, ({ id }, { db }) => readBuild(db, id)),
  sharedRoute(listBuildFailures, async ({ id, limit, cursor }, { db }) => {
    found(await db.build.findUnique({ where: { id }, select: { id: true } }), `Build ${id}`);
    const [after] = numbersInCursor(cursor);
    return toPage(await readBuildFailures(db, id, limit + 1, after), limit, (last) => last.id);
  }),
];
