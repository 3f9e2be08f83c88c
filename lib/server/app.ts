import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono, type MiddlewareHandler } from "hono";
import type { Context } from "@/lib/context";
import { UserError } from "@/lib/errors";
import { version } from "@/lib/package";
import { onePersonAccess, type Access } from "./access/access";
import { limitRate } from "./access/rate-limit";
import type { SignInSettings } from "./access/settings";
import { createApiApp } from "./api";
import { refuseForeignRequests } from "./guard";
import type { ServePage } from "./pages";
import { answerError, refusal } from "./refusal";

export type App = Hono<{ Bindings: HttpBindings }>;

/** A courtesy, not the guard: pages hold no data until the API gives it. */
function leadToSignIn(access: Access): MiddlewareHandler {
  return async (c, next) => {
    const { pathname, search } = new URL(c.req.url);
    if (pathname === "/sign-in" || !c.req.header("accept")?.includes("text/html")) return next();
    const signIn = (query: Record<string, string>): Response =>
      c.redirect(`/sign-in?${new URLSearchParams({ next: pathname + search, ...query })}`);
    try {
      if (!(await access.identify(c.req.raw))) return signIn({});
    } catch (error) {
      if (error instanceof UserError) return signIn({ error: "not_listed" });
      throw error;
    }
    return next();
  };
}

export async function createApp(context: Context, settings: SignInSettings | null, servePage: ServePage): Promise<App> {
  const access = settings ? (await import("./access/sign-in")).signInAccess(context, settings) : onePersonAccess;
  const app: App = new Hono();
  app.use(refuseForeignRequests(settings?.publicUrl));
  app.get("/api/health", () =>
    context.pool.query("SELECT 1").then(
      () => Response.json({ status: "ok", version }),
      () => refusal(new UserError("unavailable", "The database does not answer.")),
    ),
  );
  if (settings) app.use(limitRate(settings.publicUrl));
  app.route("/", createApiApp(context, access));
  if (access.signIn) app.route("/", access.signIn.routes).use(leadToSignIn(access));
  app.all("*", async ({ env }) => {
    await servePage(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  app.onError((error, { req }) => answerError(context, error, req));
  return app;
}
