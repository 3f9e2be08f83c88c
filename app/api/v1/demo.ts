import { getDemo, openDemo } from "@/lib/api/demo";
import { launchDemo } from "@/lib/demo/launch";
import { isDemo } from "@/lib/demo/setting";
import { UserError } from "@/lib/errors";
import { route, type Route } from "@/lib/server/route";

export const demoRoutes: Route[] = [
  route(getDemo, async (_, { db }) => ({ isDemo: await isDemo(db) })),
  route(openDemo, async (_, { db, dataDir, access, request }) => {
    if (access.signIn) {
      throw new UserError(
        "conflict",
        "The demo has no sign-in, so a shared server does not offer it. Run `botsheriff demo` on your own machine.",
      );
    }
    return { url: (await isDemo(db)) ? new URL(request.url).origin : await launchDemo(dataDir) };
  }),
];
