import { escapeRegExp } from "es-toolkit";
import type { RecipeStep, Word } from "@/lib/api/reproduction";
import type { Failure } from "@/lib/parse/failure";
import { isShard, stableTestName } from "@/lib/parse/test-names";
import type { StepCommand } from "@/lib/sources/step-command";
import { directStep, isWindows, type BotBuild } from "./bot-build";
import { commandsIn, readShellLine } from "./shell-line";
import type { BuildRun } from "./stages";
import { suiteOf } from "./suites";
import { botPath, inBuild, inSource, programName, relocate, words, type Roots } from "./words";

/** The failing stage, as the steps after its configuration need it. */
export interface Setting {
  bot: BotBuild;
  roots: Roots;
  environment: RecipeStep["environment"];
  /** Its runs of ninja up to the failure. */
  runs: BuildRun[];
  /** It is configured from llvm/, so LLVM's projects have their usual places and targets. */
  isLlvmTree: boolean;
}

/** A name from a log must not become an option. */
export const ninja = (folder: Word, targets: string[]): Word[] =>
  words("ninja", "-C", folder, ...targets.filter((target) => /^\w/.test(target)));

export function phaseOf({ kind, test, target }: Failure): RecipeStep["phase"] {
  if (test !== null) return "test";
  if (kind === "configure-error") return "configure";
  return target !== null || kind === "compile-error" || kind === "link-error" ? "build" : "test";
}

function buildFailureSteps({ bot: { failure }, runs, environment }: Setting): RecipeStep[] {
  // The runtimes are built by a ninja of their own, and `all` is make's name for a whole folder.
  const { target, command } = failure;
  const isOwn = target !== null && !target.endsWith("/all") && !/(?:runtimes|builtins)[\w-]*-bins/.test(command ?? "");
  const targets = isOwn ? [target.split(" ")[0] ?? target] : (runs.at(-1)?.targets ?? []);
  return [{ phase: "build", environment, argv: ninja(inBuild(), targets) }];
}

/** lit names a shard `folder/./binary/index/count`, and named a case `folder/./binary/Suite.Case`. */
const UNIT_TEST = /^.* :: (.*?\.\/[^/]+|.*?Tests?(?:\.exe)?)\/(?:\d+\/\d+|(.+))$/;

/** From the command that lit prints, or from the name in its summary, which has a slash for the dot. */
function gtestCase({ command, test }: Failure): string | undefined {
  if (test && /^[\w/]+\.[\w/]+$/.test(test)) return test;
  const named = UNIT_TEST.exec(test ?? "")?.[2]?.replace(/^([^./]+)\/([^./]+)$/, "$1.$2");
  return /--gtest_filter=([\w./*:-]+)/.exec(command ?? "")?.[1] ?? named;
}

function googletest({ bot, roots, isLlvmTree }: Setting): { binary: Word; name: string; filter?: string } | null {
  const { command, test } = bot.failure;
  const argvs = commandsIn(readShellLine(command ?? "", isWindows(bot)).tokens);
  const [program = ""] = argvs.find((argv) => argv[1]?.startsWith("--gtest_filter=")) ?? [];
  const [, inSuite] = UNIT_TEST.exec(test ?? "") ?? [];
  const filter = gtestCase(bot.failure);
  const binary = relocate(program.replace(/[\\/]\.(?=[\\/])/, ""), roots);
  // A runtime's binary is not a target of the outer build.
  if (typeof binary[0] === "object" && binary[0].folder === "BUILD" && !/-bins[\\/]/.test(program)) {
    return { binary, name: programName(program), filter };
  }
  const folder = suiteOf(test)?.binaries;
  if (!folder || !inSuite || !isLlvmTree) return null;
  return { binary: inBuild(botPath(folder, inSuite)), name: programName(inSuite), filter };
}

/** lit stops a test only when given a limit. */
const timeLimit = ({ kind, message }: Failure): string[] =>
  kind === "timeout" ? [`--timeout=${/(\d+) seconds/.exec(message)?.[1] ?? 600}`] : [];

/** The variables that narrow a whole run of lit or googletest to the one test. */
function filterFor(failure: Failure, environment: RecipeStep["environment"]): RecipeStep["environment"] {
  const test = failure.test ?? "";
  const filter: RecipeStep["environment"] = {};
  const unitCase = gtestCase(failure);
  if (unitCase && (isShard(test) || !test.includes(" :: "))) filter.GTEST_FILTER = [unitCase];
  if (test.includes(" :: ")) {
    // The number of shards depends on the machine.
    filter.LIT_FILTER = [isShard(test) ? `^${escapeRegExp(stableTestName(test))}` : `^${escapeRegExp(test)}$`];
    // A check target may run lit several times.
    const options = ["-v", "--allow-empty-runs", ...timeLimit(failure)].join(" ");
    filter.LIT_OPTS = environment.LIT_OPTS ? [...environment.LIT_OPTS, ` ${options}`] : [options];
  }
  return filter;
}

/** A step's command as it stands, but for its folders. */
export function ownCommand({ argv, directory }: StepCommand, roots: Roots): Pick<RecipeStep, "argv" | "cwd"> {
  const [root] = relocate(directory ?? "", roots);
  const resolved = argv.map((word) => (/^\.\.[\\/]/.test(word) ? botPath(directory, word) : word));
  return { cwd: typeof root === "object" ? root.folder : "BUILD", argv: resolved.map((word) => relocate(word, roots)) };
}

/** Runs the suite's check target or, for an unknown suite, what the bot ran. */
function filteredSteps({ bot, roots, runs, environment, isLlvmTree }: Setting): RecipeStep[] {
  const test = { phase: "test" as const, environment: { ...environment, ...filterFor(bot.failure, environment) } };
  const suite = suiteOf(bot.failure.test);
  if (suite && (isLlvmTree || suite.runtimes)) return [{ ...test, argv: ninja(inBuild(), [suite.check]) }];

  const build = (targets: string[]): RecipeStep => ({ phase: "build", environment, argv: ninja(inBuild(), targets) });
  const direct = directStep(bot);
  if (direct) return [build([]), { ...test, ...ownCommand(direct, roots) }];
  const builds = runs.slice(0, -1).filter(({ targets }) => !targets.some((name) => /check|test|install/.test(name)));
  return [
    ...builds.map(({ targets }) => build(targets)),
    { ...test, argv: ninja(inBuild(), runs.at(-1)?.targets ?? ["check-all"]) },
  ];
}

function testSteps(setting: Setting): RecipeStep[] {
  const { bot, environment, isLlvmTree } = setting;
  const buildThenTest = (target: string, argv: Word[]): RecipeStep[] => [
    { phase: "build", environment, argv: ninja(inBuild(), [target]) },
    { phase: "test", environment, argv },
  ];
  const unit = googletest(setting);
  if (unit)
    return buildThenTest(unit.name, words(unit.binary, ...(unit.filter ? [`--gtest_filter=${unit.filter}`] : [])));

  const direct = isLlvmTree && suiteOf(bot.failure.test)?.direct;
  if (!direct) return filteredSteps(setting);
  const lit = isWindows(bot) ? ["python", inBuild("bin/llvm-lit.py")] : [inBuild("bin/llvm-lit")];
  const file = inSource(`${direct.tests}/${bot.failure.test?.split(" :: ").at(-1)}`);
  return buildThenTest(direct.target, words(...lit, "-v", ...timeLimit(bot.failure), file));
}

/** The least that has to be built and run, once the failing stage is configured. */
export function stepsAfterConfiguring(setting: Setting): RecipeStep[] {
  const phase = phaseOf(setting.bot.failure);
  if (phase === "configure") return [];
  return phase === "build" ? buildFailureSteps(setting) : testSteps(setting);
}
