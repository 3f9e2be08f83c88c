import type { Command } from "commander";
import { dataFolder, environment } from "@/lib/config";
import { dataOption, portOption } from "./shared/options";
import { runUntilStopped } from "./shared/until-stopped";

export function register(program: Command): void {
  program
    .command("serve")
    .description("serve the pages and the API, and follow the sources")
    .addOption(portOption())
    .addOption(dataOption())
    .option("--no-worker", "leave the background jobs to `botsheriff worker`")
    .action(async ({ port, data, worker }: { port: number; data?: string; worker: boolean }) => {
      const { serve } = await import("@/lib/server/serve");
      const server = await serve({ port, worker, dataDir: dataFolder(data), databaseUrl: environment().DATABASE_URL });
      console.log(`botsheriff is ready at ${server.url}`);
      await runUntilStopped(server.close);
    });
}
