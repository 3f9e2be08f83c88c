import { uniq } from "es-toolkit";
import type { Recipe, RecipeStep, Word } from "@/lib/api/reproduction";
import { directStep, type BotBuild } from "./bot-build";
import { foreignPaths, portableEnvironment, portableOption } from "./portable";
import { buildRunsIn, isSameFolder, rootsOf, stagesNeeded, usedBy, type Stage } from "./stages";
import { suiteOf } from "./suites";
import { ninja, ownCommand, phaseOf, stepsAfterConfiguring } from "./test-steps";
import { baseName, inBuild, inSource, isAbsolute, relocate, words, type Roots } from "./words";

export interface Plan {
  recipe: Recipe;
  roots: Roots;
  stageCount: number;
  lacks: string[];
}

/** Always with Ninja, which can build one object file. */
const cmake = (source: Word, build: Word, options: Word[]): Word[] =>
  words("cmake", "-G", "Ninja", "-S", source, "-B", build, ...options);

function stageSteps(stage: Stage, later: Stage[], roots: Roots): RecipeStep[] {
  const environment = portableEnvironment(stage.configure.environment, roots);
  const build = roots.get(stage.buildDir) ?? inBuild();
  const options = stage.options.flatMap((option) => portableOption(option, roots));
  const source = isAbsolute(stage.sourceDir)
    ? relocate(stage.sourceDir, roots)
    : inSource(roots.has(stage.sourceDir) ? "" : baseName(stage.sourceDir));
  // A build in the source folder gets a folder of its own.
  const folder = stage.buildDir === stage.sourceDir ? inBuild() : build;
  const configure: RecipeStep = { phase: "configure", environment, argv: cmake(source, folder, options) };
  if (later.length === 0) return [configure];
  const targets = usedBy(later, stage.installDir) ? ["install"] : [];
  return [configure, { phase: "build", environment, argv: ninja(folder, targets) }];
}

/** Stands in for CMake arguments that no log shows. */
function usualConfiguration({ failure }: BotBuild, isLlvm: boolean): RecipeStep {
  const suite = suiteOf(failure.test);
  const folder = /^(clang|lld|mlir|polly)\//.exec(failure.file ?? "")?.[1];
  const sanitizer = { asan: "Address", lsan: "Address", ubsan: "Undefined", tsan: "Thread" }[failure.kind as string];
  const settings = {
    LLVM_ENABLE_ASSERTIONS: "ON",
    LLVM_ENABLE_PROJECTS: suite?.projects ?? folder,
    LLVM_ENABLE_RUNTIMES: suite?.runtimes,
    LLVM_USE_SANITIZER: suite?.runtimes ? undefined : sanitizer,
  };
  const options = Object.entries(settings).flatMap(([name, value]) => (value ? `-D${name}=${value}` : []));
  const argv = isLlvm
    ? cmake(inSource("llvm"), inBuild(), words("-DCMAKE_BUILD_TYPE=Release", ...options))
    : cmake(inSource(), inBuild(), []);
  return { phase: "configure", environment: {}, argv };
}

function lacksOf(bot: BotBuild, stages: Stage[], steps: RecipeStep[]): string[] {
  const all = steps.flatMap(({ argv, environment }) => [...argv, ...Object.values(environment)]);
  const foreign = uniq(all.flatMap(foreignPaths));
  return [
    bot.failure.kind === "infra" && "This is a fault of the bot's machine, which another will hardly show.",
    stages.length === 0 && "The logs do not show the bot's CMake arguments, so these commands are a guess.",
    bot.configuredIn !== undefined &&
      `This build did not run CMake; the arguments are those of build ${bot.configuredIn}.`,
    stages.some(({ configure }) => configure.cutOff) &&
      "Buildbot cut off the CMake command line, so some arguments are missing.",
    foreign.length > 0 && `These paths are the bot's own, and need yours in their place: ${foreign.join(", ")}.`,
  ].filter((lack) => lack !== false);
}

/** Turns what the bot ran into steps for the user's checkout and build folder. */
export function planReproduction(bot: BotBuild): Plan {
  const { failure, invocations, failedStep } = bot;
  const stages = stagesNeeded(invocations);
  const last = stages.at(-1);
  const roots = rootsOf(stages, failure, bot.facts.builddir);
  const environment = portableEnvironment((directStep(bot) ?? invocations.at(-1))?.environment ?? {}, roots);
  const isLlvmTree = last
    ? baseName(last.sourceDir) === "llvm"
    : suiteOf(failure.test) !== undefined || /^(?:llvm|clang|lld|mlir|polly)\//.test(failure.file ?? "");
  const runs = buildRunsIn(invocations).filter(({ buildDir }) => !last || isSameFolder(buildDir, last.buildDir));

  const usesCmake = isLlvmTree || invocations.some(({ argv }) => /ninja|cmake/.test(argv[0] ?? ""));
  const configuring = stages.flatMap((stage, index) => stageSteps(stage, stages.slice(index + 1), roots));
  let steps: RecipeStep[];
  if (failedStep && !usesCmake) {
    // The bot's own command is all there is.
    if (failedStep.directory) roots.set(failedStep.directory, inSource());
    steps = [{ phase: phaseOf(failure), environment, ...ownCommand(failedStep, roots) }];
  } else {
    steps = [
      ...(last ? configuring : [usualConfiguration(bot, isLlvmTree)]),
      ...stepsAfterConfiguring({ bot, roots, environment, runs, isLlvmTree }),
    ];
  }
  const recipe = { signature: failure.signature, failsIn: phaseOf(failure), steps };
  return { recipe, roots, stageCount: stages.length, lacks: lacksOf(bot, stages, steps) };
}
