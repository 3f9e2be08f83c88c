import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { CLIENT_NAMES } from "../client-names";
import { Turns, type EndTurn } from "./turns";

export interface Bridge {
  url: string;
  close: () => Promise<void>;
}

const code = (letter: string): number => letter.charCodeAt(0);
/** Query, Sync and Flush: the client now waits for an answer. */
const ENDS_REQUEST = new Set(["Q", "S", "H"].map(code));
const READY_AND_IDLE = Buffer.from("Z\0\0\0\x05I", "latin1");
const LOGIN_ACCEPTED = Buffer.concat([Buffer.from("R\0\0\0\x08\0\0\0\0", "latin1"), READY_AND_IDLE]);
const SYNC_AND_ROLLBACK = Buffer.from("S\0\0\0\x04Q\0\0\0\x0dROLLBACK\0", "latin1");

/** Cuts a client's bytes into whole requests. The first is the startup packet, which has no type byte. */
async function* requestsOf(socket: Socket): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let size = 0;
  let typeLength = 0;
  let offset = 0;
  let needed = 4;
  for await (const part of socket as AsyncIterable<Buffer>) {
    parts.push(part);
    size += part.length;
    if (size < needed) continue;
    let bytes = Buffer.concat(parts, size);
    while (bytes.length >= (needed = offset + typeLength + 4)) {
      needed = offset + typeLength + bytes.readUInt32BE(offset + typeLength);
      if (bytes.length < needed) break;
      const ends = typeLength === 0 || ENDS_REQUEST.has(bytes.readUInt8(offset));
      offset = needed;
      if (!ends) continue;
      yield bytes.subarray(0, offset);
      [bytes, offset, typeLength] = [bytes.subarray(offset), 0, 1];
    }
    [parts, size] = [[bytes], bytes.length];
  }
}

async function execute(backend: PGlite, request: Buffer): Promise<Buffer> {
  const parts: Buffer[] = [];
  await backend.execProtocolRawStream(request, { syncToFs: false, onRawData: (part) => parts.push(Buffer.from(part)) });
  return Buffer.concat(parts);
}

/** There is one backend, so a client keeps it from its first request until it is out of any transaction. */
async function serveClient(backend: PGlite, turns: Turns, socket: Socket): Promise<void> {
  let isJob: boolean | undefined;
  let endTurn: EndTurn | undefined;
  try {
    for await (const request of requestsOf(socket)) {
      if (isJob === undefined) {
        isJob = request.includes(`application_name\0${CLIENT_NAMES.jobs}\0`);
        socket.write(LOGIN_ACCEPTED);
        continue;
      }
      endTurn ??= await (isJob ? turns.forJob() : turns.forPage());
      const reply = await execute(backend, request);
      socket.write(reply);
      if (reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE)) {
        endTurn();
        endTurn = undefined;
      }
    }
  } finally {
    if (endTurn) await execute(backend, SYNC_AND_ROLLBACK).finally(endTurn);
  }
}

/** Lets `pg` talk to PGlite. There is no login, so the socket is in a folder that only this user can enter. */
export async function startBridge(backend: PGlite): Promise<Bridge> {
  const folder = await mkdtemp(path.join(tmpdir(), "botsheriff-"));
  const turns = new Turns();
  const clients = new Map<Socket, Promise<unknown>>();
  const server = createServer((socket) => {
    const served = serveClient(backend, turns, socket).catch(() => socket.destroy());
    clients.set(
      socket,
      served.finally(() => clients.delete(socket)),
    );
  });
  await once(server.listen(path.join(folder, ".s.PGSQL.5432")), "listening");
  return {
    url: `postgresql://postgres@localhost:5432/postgres?sslmode=disable&host=${encodeURIComponent(folder)}`,
    async close() {
      server.close();
      for (const socket of clients.keys()) socket.destroy();
      await Promise.all(clients.values());
      await backend.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
