import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { Context } from "@/lib/context";
import { messageOf, UserError } from "@/lib/errors";
import { version } from "@/lib/package";
import { publishAddress } from "./address-file";
import { createApiApp, refusal } from "./api";
import { refuseForeignRequests } from "./guard";
import { openInstance, type Instance, type InstanceOptions } from "./instance";
import { preparePages, type ServePage } from "./pages";

export interface ServeOptions extends InstanceOptions {
  port: number;
}

export interface RunningServer extends Instance {
  url: string;
}

function createApp(context: Context, servePage: ServePage): Hono<{ Bindings: HttpBindings }> {
  return new Hono<{ Bindings: HttpBindings }>()
    .use(refuseForeignRequests())
    .get("/api/health", () =>
      context.pool.query("SELECT 1").then(
        () => Response.json({ status: "ok", version }),
        () => refusal(new UserError("unavailable", "The database does not answer.")),
      ),
    )
    .route("/", createApiApp(context))
    .all("*", async ({ env }) => {
      await servePage(env.incoming, env.outgoing);
      return RESPONSE_ALREADY_SENT;
    });
}

export async function serve(options: ServeOptions): Promise<RunningServer> {
  let app: Hono<{ Bindings: HttpBindings }> | undefined;
  const starting = new UserError("unavailable", "botsheriff is starting.");
  const listener = getRequestListener((request, env) => app?.fetch(request, env) ?? refusal(starting), {
    overrideGlobalObjects: false,
  });
  const server = createServer((request, response) => {
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("referrer-policy", "same-origin");
    void listener(request, response);
  });
  // Listen first: a port in use is reported before the database has taken seconds to start.
  await once(server.listen(options.port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new UserError("conflict", `Cannot listen: ${messageOf(error)}. Choose another port with --port.`);
  });
  const stopListening = (): void => server.close().closeAllConnections();
  const opening = openInstance(options);
  try {
    const [{ context, close }, servePage] = await Promise.all([opening, preparePages()]);
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const withdrawAddress = await publishAddress(options.dataDir, url);
    app = createApp(context, servePage);
    return {
      url,
      context,
      async close() {
        await withdrawAddress();
        stopListening();
        await close();
      },
    };
  } catch (error) {
    stopListening();
    await (await opening.catch(() => null))?.close();
    throw error;
  }
}
