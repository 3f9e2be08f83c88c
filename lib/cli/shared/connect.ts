import { setTimeout as sleep } from "node:timers/promises";
import { createApi, type Api } from "@/lib/api/client";
import { getWork } from "@/lib/api/system";
import { dataFolder, environment } from "@/lib/config";
import { messageOf, UserError } from "@/lib/errors";
import { runningServerAddress } from "@/lib/server/address-file";
import type { ConnectionOptions } from "./options";

export interface Session {
  api: Api;
  /** Resolves once the background work now waiting is done. With no server running, this process does it. */
  finishWork: () => Promise<void>;
}

function remoteSession(server: string, token: string | undefined): Session {
  const api = createApi((path, init) => {
    const headers = new Headers(init.headers);
    if (token) headers.set("authorization", `Bearer ${token}`);
    return fetch(new URL(path, server), { ...init, headers, redirect: "error" }).catch((error: Error) => {
      throw new UserError("unavailable", `Cannot reach ${server}: ${messageOf(error.cause ?? error)}.`);
    });
  });
  return {
    api,
    async finishWork() {
      while ((await api(getWork, {})).items.length > 0) await sleep(200);
    },
  };
}

/** Gives a command the API: that of the server named or running on the data folder, or else one in this process. */
export async function withSession<T>(options: ConnectionOptions, use: (session: Session) => Promise<T>): Promise<T> {
  const { BOTSHERIFF_URL, BOTSHERIFF_TOKEN, DATABASE_URL } = environment();
  const dataDir = dataFolder(options.data);
  const named = options.server ?? (options.data ? undefined : BOTSHERIFF_URL);
  if (named !== undefined && !URL.canParse(named)) throw new UserError("invalid", `--server: ${named} is not a URL.`);
  const server = named ?? (await runningServerAddress(dataDir));
  if (server) return use(remoteSession(server, BOTSHERIFF_TOKEN));

  const [{ openInstance }, { localSession }] = await Promise.all([
    import("@/lib/server/instance"),
    import("@/lib/server/local-session"),
  ]);
  const { context, close } = await openInstance({
    dataDir,
    databaseUrl: DATABASE_URL,
    worker: false,
    logLevel: "warn",
  });
  return use(localSession(context)).finally(close);
}
