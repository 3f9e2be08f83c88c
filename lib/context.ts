import { mkdir } from "node:fs/promises";
import { pino, type Logger } from "pino";
import { connect, type Connection } from "./db/connection";

/** What jobs and routes work with. */
export interface Context extends Connection {
  /** Holds git mirrors and scratch checkouts, and the embedded database. */
  dataDir: string;
  log: Logger;
}

/** Plain data, so that a thread can be given it. */
export interface ContextOptions {
  databaseUrl: string;
  dataDir: string;
  logLevel: string;
}

export async function createContext(
  { databaseUrl, dataDir, logLevel }: ContextOptions,
  clientName?: string,
): Promise<Context> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const log = pino({ level: logLevel, base: undefined }, pino.destination({ dest: 2, sync: true }));
  return { ...connect(databaseUrl, log, clientName), dataDir, log };
}
