import { open } from "node:fs/promises";
import type { Command } from "commander";
import { dataFolder, environment } from "@/lib/config";
import { messageOf, UserError } from "@/lib/errors";
import { dataOption, jsonOption, type JsonOption } from "./shared/options";
import { print } from "./shared/print";

export function register(program: Command): void {
  program
    .command("import")
    .description("load an export into an empty database, with no server running on it")
    .argument("<file>", "written by `botsheriff export`")
    .addOption(jsonOption())
    .addOption(dataOption())
    .action(async (file: string, options: JsonOption & { data?: string }) => {
      const input = await open(file).catch((error: unknown) => {
        throw new UserError("not-found", `Cannot read ${file}: ${messageOf(error)}`);
      });
      const { openDatabase } = await import("@/lib/db/open");
      const { importDatabase } = await import("@/lib/db/transfer/import");
      const database = await openDatabase(dataFolder(options.data), environment().DATABASE_URL);
      const rows = await importDatabase(database.url, input.createReadStream()).finally(database.close);
      print(options, { rows }, () => `Imported ${rows} rows.`);
    });
}
