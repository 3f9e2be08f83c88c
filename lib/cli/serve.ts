import type { Command } from "commander";
import { dataFolder, environment } from "@/lib/config";
import { UserError } from "@/lib/errors";
import { readSignInSettings } from "@/lib/server/access/settings";
import { dataOption, portOption } from "./shared/options";
import { runUntilStopped } from "./shared/until-stopped";

interface Options {
  port: number;
  host: string;
  data?: string;
  worker: boolean;
}

export function register(program: Command): void {
  program
    .command("serve")
    .description("serve the pages and the API, and follow the sources")
    .addOption(portOption())
    .option("--host <address>", "where to listen; anything but loopback needs sign-in", "127.0.0.1")
    .addOption(dataOption())
    .option("--no-worker", "leave the background jobs to `botsheriff worker`")
    .action(async ({ data, ...options }: Options) => {
      const databaseUrl = environment().DATABASE_URL;
      if (!options.worker && !databaseUrl) {
        throw new UserError("invalid", "--no-worker needs DATABASE_URL: workers cannot share the embedded database.");
      }
      const signIn = readSignInSettings();
      const { serve } = await import("@/lib/server/serve");
      const server = await serve({ ...options, signIn, databaseUrl, dataDir: dataFolder(data) });
      await runUntilStopped(server.close, () =>
        console.log(`botsheriff is ready at ${signIn?.publicUrl ?? server.url}`),
      );
    });
}
