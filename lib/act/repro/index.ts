import { uniq } from "es-toolkit";
import type { RecipeStep, Reproduction, Word } from "@/lib/api/reproduction";
import { isWindows, type BotBuild } from "./bot-build";
import { dockerfileFor } from "./dockerfile";
import { machineCost, machineNeeds } from "./needs";
import { planReproduction, type Plan } from "./plan";
import { readShellLine, type Token } from "./shell-line";
import { oneLine, powershell, sh, writeLine, type Checkout, type Shell } from "./shells";
import { suiteOf, targetOfTool } from "./suites";
import { ninja } from "./test-steps";
import { inBuild, programName, relocate } from "./words";
import { sanitizerScriptFor } from "./zorg";

export type Instructions = Omit<Reproduction, "failureId" | "buildId" | "builder" | "repository">;

const TITLES: Record<RecipeStep["phase"], string> = { configure: "Configure", build: "Build", test: "Test" };

/** The failing RUN line or compiler command, with the user's folders and without the bot's compiler launcher. */
function failingTokens(bot: BotBuild, { roots, recipe }: Plan): Token<Word>[] {
  const launchers = bot.invocations.flatMap(({ argv }) =>
    argv.flatMap((word) => /_LAUNCHER(?::\w+)?=(.+)/.exec(word)?.[1] ?? []),
  );
  const isLauncher = (word: string): boolean => launchers.includes(word) || /^s?ccache$/.test(programName(word));
  const tokens = readShellLine(bot.failure.command ?? "", isWindows(bot))
    .tokens.filter((token, index) => !(index === 0 && "word" in token && isLauncher(token.word)))
    .map((token) => ("word" in token ? { word: relocate(token.word, roots) } : token));
  // A compiler command's relative paths start in the build folder.
  const enter = [{ word: ["cd"] }, { word: inBuild() }, { operator: ";" }];
  return recipe.failsIn === "build" && tokens.length > 0 ? [...enter, ...tokens] : tokens;
}

/** Far less than the suite's target, where only the failing line is to be run. */
function toolsCommand(bot: BotBuild, tokens: Token<Word>[], shell: Shell): Reproduction["commands"] {
  const tools = tokens.flatMap((token) => {
    const [folder, rest] = "word" in token ? token.word : [];
    const isTool = typeof folder === "object" && typeof rest === "string" && /^[\\/]bin[\\/][^\\/]+$/.test(rest);
    return isTool && folder.folder === "BUILD" ? targetOfTool(programName(rest)) : [];
  });
  if (tools.length === 0 || !suiteOf(bot.failure.test)?.direct) return [];
  return [{ title: "Or build only the failing command's tools", text: shell.command(ninja(inBuild(), uniq(tools))) }];
}

/** Everything that the product says about reproducing one failure, and how hard that is: lower is easier. */
export function reproduce(bot: BotBuild, wanted: Checkout): Instructions & { difficulty: number } {
  const { failure, builder, facts } = bot;
  const revision = /^\w[\w./-]*$/.exec(wanted.revision ?? "")?.[0] ?? null;
  const checkout = { ...wanted, revision };
  const shell = isWindows(bot) ? powershell : sh;
  const plan = planReproduction(bot);
  const { recipe } = plan;

  const machine = machineNeeds(bot);
  const needs = [
    ...machine.map(({ text }) => text),
    ...(facts.hostCompiler ? [`a compiler like ${facts.hostCompiler}`] : []),
    ...(failure.stacks.length > 0 ? ["llvm-symbolizer, to name the frames"] : []),
  ];
  const lacks = [...plan.lacks, ...(revision ? [] : ["The build names no commit, so this checks out the newest."])];
  const tokens = failingTokens(bot, plan);
  const failingCommand = writeLine(shell, tokens) || null;

  const commands = [
    { title: "Choose the folders", text: shell.folders(`build-${builder.name.replace(/[^\w-]+/g, "-")}`) },
    { title: "Check out", text: shell.checkout(checkout) },
    ...recipe.steps.map((step) => ({ title: TITLES[step.phase], text: shell.step(step) })),
  ].map(({ title, text }) => ({ title, text: text.join("\n") }));
  const heading = [
    `Reproduces ${failure.test ?? "a failure"} as on ${builder.name}:`,
    `  ${failure.message.slice(0, 300)}`,
    ...(needs.length > 0 ? [`Needs ${needs.join("; ")}.`] : []),
    ...lacks,
  ].map((line) => `# ${oneLine(line).trimEnd()}`);
  const where = failure.runLine === null ? "command" : `RUN line (line ${failure.runLine})`;
  const script = [
    [...shell.opening, ...heading].join("\n"),
    ...commands.map(({ text }) => text),
    ...(failingCommand ? [`# The failing ${where} alone:\n# ${failingCommand}`] : []),
  ].join("\n\n");

  const fitsContainer = !machine.some(({ beyondContainers }) => beyondContainers);
  return {
    revision,
    test: failure.test,
    shell: shell.name,
    script: `${script}\n`,
    commands: [...commands, ...toolsCommand(bot, tokens, shell)],
    failingCommand,
    dockerfile: fitsContainer ? dockerfileFor(recipe, checkout, heading) : null,
    sanitizerScript: sanitizerScriptFor(bot, revision),
    needs,
    lacks,
    recipe,
    difficulty: machineCost(bot) + 3 * Math.abs(plan.stageCount - 1) + 6 * lacks.length,
  };
}
