import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Logger } from "pino";
import { CLIENT_NAMES } from "./client-names";
import { PrismaClient, type Prisma } from "./generated/client";

/** The client or one of its transactions. */
export type Db = Prisma.TransactionClient;

export interface Connection {
  db: PrismaClient;
  pool: pg.Pool;
  disconnect: () => Promise<void>;
}

export function connect(url: string, log: Logger, name = CLIENT_NAMES.requests): Connection {
  const pool = new pg.Pool({
    connectionString: url,
    max: 30,
    application_name: name,
    // Compiling a query whose cost is overestimated takes 100 ms, where running it takes 5.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits it, though its types do not say so.
    onConnect: (client) => client.query("SET jit = off"),
  });
  // Without listeners, a server restart would end the process. The queries in flight get their own errors.
  pool.on("error", (err) => log.warn({ reason: err.message }, "an idle database connection was lost"));
  pool.on("connect", (client) => client.on("error", () => undefined));
  // The embedded database runs one transaction at a time, so a turn can take longer than Prisma's 2 s.
  const transactionOptions = { maxWait: 60_000, timeout: 120_000 };
  const db = new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions });
  return {
    db,
    pool,
    async disconnect() {
      await db.$disconnect();
      await pool.end();
    },
  };
}
