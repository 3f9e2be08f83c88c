import type { Command } from "commander";
import { dataFolder } from "@/lib/config";
import { portOption } from "./shared/options";
import { runUntilStopped } from "./shared/until-stopped";

export function register(program: Command): void {
  program
    .command("demo")
    .description("serve a recorded Buildbot with several open incidents; needs only Node and git")
    .addOption(portOption())
    .option("--data <dir>", "the demo's data folder (default: `demo` in your user's)")
    .action(async ({ port, data }: { port: number; data?: string }) => {
      // A server that started this demo has ended.
      process.once("disconnect", () => process.kill(process.pid));
      const [{ installDemo }, { demoFolderIn }, { openInstance }, { serve }] = await Promise.all([
        import("@/lib/demo/install"),
        import("@/lib/demo/launch"),
        import("@/lib/server/instance"),
        import("@/lib/server/serve"),
      ]);
      const storage = { dataDir: data ? dataFolder(data) : demoFolderIn(dataFolder()), databaseUrl: undefined };
      console.error("Replaying a recorded Buildbot. This takes a few seconds.");
      const instance = await openInstance({ ...storage, worker: false, logLevel: "warn" });
      const replay = await installDemo(instance.context).finally(instance.close);
      const server = await serve({ ...storage, port, worker: true }).catch((error: unknown) => {
        replay.close();
        throw error;
      });
      await runUntilStopped(server.close, () => {
        console.log(`botsheriff demo is ready at ${server.url}`);
        process.send?.(server.url);
      });
    });
}
