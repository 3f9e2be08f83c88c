import type { Command } from "commander";
import { dataFolder, environment } from "@/lib/config";
import { UserError } from "@/lib/errors";
import { dataOption } from "./shared/options";
import { runUntilStopped } from "./shared/until-stopped";

export function register(program: Command): void {
  program
    .command("worker")
    .description("run background jobs on the PostgreSQL at DATABASE_URL; start as many as you like")
    .addOption(dataOption())
    .action(async ({ data }: { data?: string }) => {
      const databaseUrl = environment().DATABASE_URL;
      if (!databaseUrl)
        throw new UserError("invalid", "A worker needs DATABASE_URL: it cannot share the embedded database.");
      const { openInstance } = await import("@/lib/server/instance");
      const { close } = await openInstance({ dataDir: dataFolder(data), databaseUrl, worker: true });
      await runUntilStopped(close, () => console.log("botsheriff worker is ready"));
    });
}
