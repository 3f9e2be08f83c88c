import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { RecordedMaster } from "@/lib/demo/recording";
import { startReplay } from "@/lib/demo/replay";

export type Fault = "html" | "half a body" | "stall" | "hang" | { status: number; headers?: Record<string, string> };

export interface Asked {
  /** Below /api/v2/, with its query. */
  path: string;
  at: number;
  headers: IncomingMessage["headers"];
}

export interface FakeMaster {
  /** It has a path, as LLVM's has. */
  url: string;
  requests: Asked[];
  mostAtOnce: number;
  /** How long each answer takes. */
  delayMs: number;
  /** Decides, for each request, whether something goes wrong. */
  fault: (path: string) => Fault | undefined | false;
  listeners: Set<ServerResponse>;
  /** Sends an event, such as `builds/3/finished`. */
  announce: (key: string) => void;
  close: () => void;
}

function misbehave(fault: Fault, body: Buffer, response: ServerResponse): void {
  const page = "<!DOCTYPE html><html><body>Please wait</body></html>";
  if (fault === "html") response.writeHead(200, { "content-type": "text/html" }).end(page);
  if (typeof fault === "object") response.writeHead(fault.status, fault.headers).end(page);
  if (fault === "half a body" || fault === "stall") {
    response.writeHead(200, { "content-length": body.length });
    response.write(body.subarray(0, body.length / 2), () => fault === "stall" || response.destroy());
  }
}

/** Serves a master's tables through a proxy that counts requests and can misbehave. */
export async function startFakeMaster(tables: RecordedMaster): Promise<FakeMaster> {
  const replay = await startReplay(tables);
  let open = 0;

  async function answer(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    master.requests.push({ path, at: Date.now(), headers: request.headers });
    master.mostAtOnce = Math.max(master.mostAtOnce, ++open);
    const fault = master.fault(path);
    const reply = await fetch(`${replay.url}/api/v2/${path}`);
    const body = Buffer.from(await reply.arrayBuffer());
    if (master.delayMs > 0) await sleep(master.delayMs);
    if (fault === "hang" && !response.closed) await once(response, "close");
    open--;
    if (fault) misbehave(fault, body, response);
    else response.writeHead(reply.status, { "content-type": "application/json" }).end(body);
  }

  const server = createServer((request, response) => {
    const [, api, events] = /^\/buildbot\/(?:api\/v2\/(.*)|(sse\/listen\/.*))$/.exec(request.url ?? "") ?? [];
    if (api !== undefined) return void answer(api, request, response).catch(() => response.destroy());
    if (!events) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).write("event: handshake\ndata: 1\n\n");
    master.listeners.add(response.on("close", () => master.listeners.delete(response)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const master: FakeMaster = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/buildbot`,
    requests: [],
    mostAtOnce: 0,
    delayMs: 0,
    fault: () => undefined,
    listeners: new Set(),
    announce(key) {
      const event = `event: event\ndata: ${JSON.stringify({ key: key.split("/"), message: {} })}\n\n`;
      for (const listener of master.listeners) listener.write(event);
    },
    close() {
      server.close().closeAllConnections();
      replay.close();
    },
  };
  return master;
}
