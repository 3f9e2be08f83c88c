import { getRetention, setRetention } from "@/lib/api/retention";
import { databaseBytes, nextPruneSetting, retentionSetting } from "@/lib/db/retention";
import { route, type Route } from "@/lib/server/route";

/** Time to take back a mistyped number before anything is deleted. */
const GRACE_MS = 5 * 60_000;

export const retentionRoutes: Route[] = [
  route(getRetention, async (_, { db }) => ({
    ...(await retentionSetting.read(db)),
    databaseBytes: await databaseBytes(db),
  })),

  route(setRetention, async (retention, { db }) => {
    await nextPruneSetting.write(db, Date.now() + GRACE_MS);
    await retentionSetting.write(db, retention);
    return retention;
  }),
];
