import { getTestHistory, listFlakyTests, search } from "@/lib/api/search";
import { searchEverything } from "@/lib/db/search";
import { readFlakyTests, readTestHistory } from "@/lib/db/search-tests";
import { sharedRoute, type Route } from "@/lib/server/route";

export const searchRoutes: Route[] = [
  sharedRoute(search, ({ q, limit }, { db }) => searchEverything(db, q, limit)),
  sharedRoute(getTestHistory, ({ name, ...page }, { db }) => readTestHistory(db, name, page)),
  sharedRoute(listFlakyTests, ({ q, ...page }, { db }) => readFlakyTests(db, q, page)),
];
