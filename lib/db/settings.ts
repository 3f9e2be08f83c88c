import type { z } from "zod";
import type { Db } from "./connection";
import type { Prisma } from "./generated/client";

export interface Setting<T> {
  read: (db: Db) => Promise<T>;
  write: (db: Db, value: T) => Promise<void>;
}

/** A stored value that is `initial` until it is written. */
export function setting<T extends Prisma.InputJsonValue>(key: string, schema: z.ZodType<T>, initial: T): Setting<T> {
  return {
    async read(db) {
      const row = await db.setting.findUnique({ where: { key } });
      return row ? schema.parse(row.value) : initial;
    },
    async write(db, value) {
      await db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
    },
  };
}
