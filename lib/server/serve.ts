import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, UserError } from "@/lib/errors";
import type { SignInSettings } from "./access/settings";
import { publishAddress } from "./address-file";
import { createApp, type App } from "./app";
import { isLoopback } from "./guard";
import { openInstance, type Instance, type InstanceOptions } from "./instance";
import { preparePages } from "./pages";
import { refusal } from "./refusal";

export interface ServeOptions extends InstanceOptions {
  port: number;
  host?: string;
  signIn?: SignInSettings | null;
}

export interface RunningServer extends Instance {
  /** Where this machine reaches it. */
  url: string;
}

const SHUTDOWN_GRACE_MS = 3000;
/** Longer than proxies keep an idle connection, so that none is closed just as a request is sent on it. */
const KEEP_ALIVE_MS = 125_000;
const LOCAL_NAMES: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]" };

async function listen(host: string, port: number, currentApp: () => App | undefined): Promise<Server> {
  const starting = new UserError("unavailable", "botsheriff is starting.");
  const listener = getRequestListener((request, env) => currentApp()?.fetch(request, env) ?? refusal(starting), {
    overrideGlobalObjects: false,
  });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("referrer-policy", "same-origin");
    void listener(request, response);
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new UserError("conflict", `Cannot listen: ${messageOf(error)}. Choose another port with --port.`);
  });
  return server;
}

/** Requests under way get a moment to finish. */
async function stopListening(server: Server): Promise<void> {
  const cutOff = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await once(server.close(), "close");
  clearTimeout(cutOff);
}

export async function serve({
  port,
  host = "127.0.0.1",
  signIn = null,
  ...options
}: ServeOptions): Promise<RunningServer> {
  if (!isLoopback(host) && !signIn) {
    throw new UserError("invalid", `Refusing to listen on ${host} until sign-in is configured (docs/deployment.md).`);
  }
  let app: App | undefined;
  // Listen first: a port in use is reported before the database has taken seconds to start.
  const server = await listen(host, port, () => app);
  const opening = openInstance(options);
  try {
    const [{ context, close }, servePage] = await Promise.all([opening, preparePages()]);
    const url = `http://${LOCAL_NAMES[host] ?? host}:${(server.address() as AddressInfo).port}`;
    app = await createApp(context, signIn, servePage);
    const withdrawAddress = await publishAddress(options.dataDir, url);
    return {
      url,
      context,
      async close() {
        await withdrawAddress();
        await stopListening(server);
        await close();
      },
    };
  } catch (error) {
    await stopListening(server);
    await (await opening.catch(() => null))?.close();
    throw error;
  }
}
