import { describeApi } from "@/lib/api/openapi";
import { getOpenApi } from "@/lib/api/system";
import { version } from "@/lib/package";
import { route, type Route } from "@/lib/server/route";
import { accountRoutes } from "./account";
import { bisectionsRoutes } from "./bisections";
import { botsRoutes } from "./bots";
import { buildsRoutes } from "./builds";
import { commitsRoutes } from "./commits";
import { demoRoutes } from "./demo";
import { filesRoutes } from "./files";
import { filingsRoutes } from "./filings";
import { incidentsRoutes } from "./incidents";
import { logsRoutes } from "./logs";
import { notificationsRoutes } from "./notifications";
import { pasteRoutes } from "./paste";
import { repositoriesRoutes } from "./repositories";
import { reproductionRoutes } from "./reproduction";
import { retentionRoutes } from "./retention";
import { searchRoutes } from "./search";
import { sourcesRoutes } from "./sources";
import { systemRoutes } from "./system";
import { uploadsRoutes } from "./uploads";

/** lib/server/api.ts mounts these ahead of Next, so that the CLI can also call them with no server running. */
export const allRoutes: Route[] = [
  ...accountRoutes,
  ...bisectionsRoutes,
  ...botsRoutes,
  ...buildsRoutes,
  ...commitsRoutes,
  ...demoRoutes,
  ...filesRoutes,
  ...filingsRoutes,
  ...incidentsRoutes,
  ...logsRoutes,
  ...notificationsRoutes,
  ...pasteRoutes,
  ...repositoriesRoutes,
  ...reproductionRoutes,
  ...retentionRoutes,
  ...searchRoutes,
  ...sourcesRoutes,
  ...uploadsRoutes,
  ...systemRoutes,
  route(getOpenApi, () =>
    Response.json(
      describeApi(
        allRoutes.map(({ endpoint }) => endpoint),
        version,
      ),
    ),
  ),
];
