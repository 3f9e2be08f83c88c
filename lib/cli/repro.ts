import { Option, type Command } from "commander";
import type { Api } from "@/lib/api/client";
import { getIncident } from "@/lib/api/incidents";
import { listIncidentReproductions, type Reproduction } from "@/lib/api/reproduction";
import { found, UserError } from "@/lib/errors";
import type { RunFlags } from "./reproducing/run";
import { withSession } from "./shared/connect";
import { wholeNumber, withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print } from "./shared/print";

const FORMATS = {
  script: { field: "script", absent: "" },
  dockerfile: { field: "dockerfile", absent: "No Linux container can stand in for this bot." },
  zorg: { field: "sanitizerScript", absent: "Only LLVM's sanitizer bots have a script in llvm-zorg." },
} as const;

/** A failure that shows in half of the runs is missed by all of these once in a thousand times. */
const TRIES_IF_UNSTEADY = 10;

interface Options extends ConnectionOptions, JsonOption, Omit<RunFlags, "tries"> {
  format: keyof typeof FORMATS;
  bot?: string;
  at?: string;
  run?: boolean;
  tries?: number;
}

async function load(api: Api, id: number, { bot, at }: Options) {
  const incident = await api(getIncident, { id });
  const names = incident.bots.map(({ builder }) => builder.name);
  const builderId = incident.bots.find(({ builder }) => builder.name === bot)?.builder.id;
  if (bot !== undefined && builderId === undefined) {
    throw new UserError("invalid", `Incident ${id} did not show on ${bot}. Its bots are: ${names.join(", ")}.`);
  }
  const { items } = await api(listIncidentReproductions, { id, builderId, revision: at, limit: 1 });
  const isSteady = incident.class !== "intermittent" && incident.class !== "flaky";
  return { reproduction: found(items[0], `A failing build of incident ${id}`), isSteady };
}

function textOf(reproduction: Reproduction, format: Options["format"]): string {
  const text = reproduction[FORMATS[format].field];
  if (text === null) throw new UserError("conflict", `${reproduction.builder.name}: ${FORMATS[format].absent}`);
  return text.trimEnd();
}

export function register(program: Command): void {
  withApiOptions(program.command("repro"))
    .description("print the commands that reproduce an incident, or run them")
    .argument("<incident>", "the incident's id", wholeNumber)
    .option("--bot <name>", "as on this bot (default: the easiest)")
    .option("--at <hash>", "at this commit (default: that of the bot's newest failure)")
    .addOption(
      new Option("--format <form>", "what to print").choices(Object.keys(FORMATS)).default("script").conflicts("run"),
    )
    .option("--run", "show the commands, ask, and run them in a scratch checkout; exits 0 if the same failure appears")
    .option("--repo <dir>", "with --run: your clone, which is only read (default: the source's repository)")
    .option(
      "--tries <count>",
      `with --run: runs until it fails (default: 1, or ${TRIES_IF_UNSTEADY} if intermittent)`,
      wholeNumber,
    )
    .option("--yes", "with --run: do not ask")
    .action(async (id: number, options: Options) => {
      // The session ends before any build begins, so that the embedded database is not held for hours.
      const { reproduction, isSteady } = await withSession(options, ({ api }) => load(api, id, options));
      if (!options.run) return print(options, reproduction, () => textOf(reproduction, options.format));
      const { confirmAndRun } = await import("./reproducing/run");
      await confirmAndRun(reproduction, { ...options, tries: options.tries ?? (isSteady ? 1 : TRIES_IF_UNSTEADY) });
    });
}
