import { projectPatternsSchema, type ProjectPattern } from "@/lib/parse/patterns-schema";
import type { PrismaClient } from "./generated/client";
import { setting } from "./settings";

export const patternsSetting = setting("patterns", projectPatternsSchema, []);

/** Marks every parsed log to be parsed again, unless nothing changes. */
export async function replacePatterns(db: PrismaClient, patterns: ProjectPattern[]): Promise<void> {
  await db.$transaction(async (tx) => {
    if (JSON.stringify(await patternsSetting.read(tx)) === JSON.stringify(patterns)) return;
    await patternsSetting.write(tx, patterns);
    await tx.log.updateMany({ where: { parserVersion: { gt: 0 } }, data: { parserVersion: -1 } });
  });
}
