import { Option, type Command } from "commander";
import { probeOutcomeSchema } from "@/lib/api/bisections";
import type { BisectOptions } from "./bisecting/drive";
import { wholeNumber, withApiOptions } from "./shared/options";

const ACTIONS = ["repo", "force", "mark", "undo", "cancel"];

export function register(program: Command): void {
  const action = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts(ACTIONS.filter((name) => name !== option.attributeName()));
  };
  withApiOptions(
    program
      .command("bisect")
      .description("search an incident's range for the culprit; with no option, show where the search stands")
      .argument("<incident>", "the incident's number", wholeNumber)
      .addOption(action("--repo <dir>", "probe in a scratch checkout of this repository, which is only read"))
      .option("--run <command>", "with --repo: the shell command that tests a checkout (default: the bot's own recipe)")
      .option("--yes", "with --repo: run the bot's recipe without asking")
      .addOption(action("--force", "probe with forced builds on the master, and wait for the result"))
      .option("--budget <builds>", "with --force: force at most this many builds", wholeNumber)
      .option("--builder <name>", "the builder whose build to repeat")
      .addOption(action("--mark <outcome>", "record a result of your own").choices(probeOutcomeSchema.options))
      .option("--commit <hash>", "with --mark: the commit (default: the one to try next)")
      .addOption(action("--undo <probe>", "stop counting a probe, by its number").argParser(wholeNumber))
      .addOption(action("--cancel", "stop the bisection")),
  )
    .addHelpText(
      "after",
      "\nThe command's exit code is read as by git bisect run: 0 passes, 125 cannot be tested,\n1 to 124 fails, and any other stops the search.",
    )
    .action(async (incident: number, options: BisectOptions) => {
      const { bisect } = await import("./bisecting/drive");
      await bisect(incident, options);
    });
}
