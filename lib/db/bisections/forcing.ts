import { z } from "zod";
import { forcingSchema } from "@/lib/api/bisections";
import { found, UserError } from "@/lib/errors";
import type { Db } from "../connection";
import { setting } from "../settings";

export type Forcing = z.infer<typeof forcingSchema>;

/** By source id: where an admin has allowed forced builds. */
export const forcingBySource = setting("forcing", z.record(z.string(), forcingSchema), {});

export async function setForcing(db: Db, sourceId: number, forcing: Forcing | null): Promise<void> {
  const { kind, name } = found(await db.source.findUnique({ where: { id: sourceId } }), `Source ${sourceId}`);
  if (forcing && kind !== "buildbot") throw new UserError("invalid", `${name} is not a Buildbot master.`);
  const { [sourceId]: _before, ...others } = await forcingBySource.read(db);
  await forcingBySource.write(db, forcing ? { ...others, [sourceId]: forcing } : others);
}
