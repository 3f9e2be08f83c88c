import { getTestHistory, listFlakyTests, search } from "@/lib/api/search";
import { searchEverything } from "@/lib/db/search";
import { readFlakyTests, readTestHistory } from "@/lib/db/search-tests";
import { route, type Route } from "@/lib/server/route";

export const searchRoutes: Route[] = [
  route(search, ({ q, limit }, { db }) => searchEverything(db, q, limit)),
  route(getTestHistory, ({ name, ...page }, { db }) => readTestHistory(db, name, page)),
  route(listFlakyTests, ({ q, ...page }, { db }) => readFlakyTests(db, q, page)),
];
