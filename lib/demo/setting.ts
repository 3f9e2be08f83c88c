import { z } from "zod";
import type { Db } from "@/lib/db/connection";
import { setting } from "@/lib/db/settings";

/** When the replayed story ended, in Unix seconds; 0 outside the demo. */
export const demoEndedAt = setting("demo.endedAt", z.number(), 0);

export const isDemo = async (db: Db): Promise<boolean> => (await demoEndedAt.read(db)) > 0;
