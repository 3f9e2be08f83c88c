#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { UserError } from "@/lib/errors";
import { version } from "@/lib/package";

/** Only the command that is named gets loaded, so that `parse` starts without the database's code. */
const COMMANDS = new Map<string, () => Promise<{ register: (program: Command) => void }>>([
  ["serve", () => import("./serve")],
  ["demo", () => import("./demo")],
  ["source", () => import("./source")],
  ["sync", () => import("./sync")],
  ["upload", () => import("./upload")],
  ["parse", () => import("./parse")],
  ["patterns", () => import("./patterns")],
  ["incidents", () => import("./incidents")],
  ["status", () => import("./status")],
  ["suspects", () => import("./suspects")],
  ["reverts", () => import("./reverts")],
  ["repro", () => import("./repro")],
  ["bisect", () => import("./bisect")],
  ["revert", () => import("./revert")],
  ["worker", () => import("./worker")],
  ["doctor", () => import("./doctor")],
  ["export", () => import("./export")],
  ["import", () => import("./import")],
]);

const EXIT = { failed: 1, usage: 2 };

// A closed pipe, as with `| head`, is the reader having had enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

const program = new Command("botsheriff")
  .description("Triages Buildbot failures: the cause, the suspect commit, the reproduction and the revert.")
  .version(version)
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

const named = COMMANDS.get(process.argv[2] ?? "");
for (const load of named ? [named] : COMMANDS.values()) (await load()).register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && EXIT.usage;
  } else {
    console.error(error instanceof UserError ? `botsheriff: ${error.message}` : error);
    process.exitCode = error instanceof UserError && error.code === "invalid" ? EXIT.usage : EXIT.failed;
  }
}
