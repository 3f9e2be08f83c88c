import path from "node:path";
import type { Failure } from "@/lib/parse/failure";
import type { Invocation } from "./invocations";
import { baseName, botPath, forwardSlashes, inBuild, inSource, programName, type Roots } from "./words";

/** One CMake build folder on the bot. */
export interface Stage {
  configure: Invocation;
  sourceDir: string;
  buildDir: string;
  installDir: string | null;
  /** Without the folders and the generator. `-D NAME=value` has become one word. */
  options: string[];
}

/** A run of ninja, make or `cmake --build`. */
export interface BuildRun {
  invocation: Invocation;
  buildDir: string;
  targets: string[];
}

const LLVM_FOLDERS =
  /\/(?:llvm|runtimes|clang|clang-tools-extra|lld|lldb|mlir|flang|flang-rt|bolt|polly|compiler-rt|libc|libclc|libcxx|libcxxabi|libunwind|openmp|offload)/;
const LLVM_SOURCE = new RegExp(`${LLVM_FOLDERS.source}$`);

const isCmake = ({ argv }: Invocation): boolean => programName(argv[0] ?? "") === "cmake";
const NOT_CONFIGURING = /^(?:-E|-P|--(?:build|install|version|help.*))$/;

/** Joins each of the options named to the value that follows it. */
function joinValues(argv: string[], named: RegExp): string[] {
  const joined: string[] = [];
  for (const word of argv.slice(1)) {
    const before = joined.at(-1) ?? "";
    if (named.test(before)) joined[joined.length - 1] += word;
    else joined.push(word);
  }
  return joined;
}

const valueOf = (options: string[], name: string): string | undefined =>
  options.findLast((option) => option.startsWith(name))?.slice(name.length);

function stageOf(configure: Invocation): Stage {
  const { directory } = configure;
  const resolve = (file: string): string => botPath(directory, file);
  const all = joinValues(configure.argv, /^-[A-DGSTU]$/);
  const options = all
    .filter((option) => /^-[^ABGST]/.test(option))
    // A relative path would mean another folder on the user's machine.
    .map((option) => option.replace(/(?<=^-C).+|(?<=^-D[^=]+=)\.\.[\\/].*/, resolve));
  const installDir = valueOf(options, "-DCMAKE_INSTALL_PREFIX=") ?? valueOf(options, "-DCMAKE_INSTALL_PREFIX:PATH=");
  return {
    configure,
    sourceDir: resolve(valueOf(all, "-S") ?? all.findLast((word) => !word.startsWith("-")) ?? "."),
    buildDir: configure.buildDir ?? resolve(valueOf(all, "-B") ?? "."),
    installDir: installDir ? resolve(installDir) : null,
    options,
  };
}

export function stagesIn(invocations: Invocation[]): Stage[] {
  const configures = (invocation: Invocation): boolean =>
    isCmake(invocation) && invocation.argv.length > 1 && !invocation.argv.some((word) => NOT_CONFIGURING.test(word));
  return invocations.filter(configures).map(stageOf);
}

export function buildRunsIn(invocations: Invocation[]): BuildRun[] {
  return invocations.flatMap((invocation) => {
    const all = joinValues(invocation.argv, /^(?:-[Cdfjkl]|--(?:build|config|parallel))$/);
    const folder = valueOf(all, isCmake(invocation) ? "--build" : "-C");
    if ((isCmake(invocation) && folder === undefined) || all.includes("--version")) return [];
    const buildDir = invocation.buildDir ?? botPath(invocation.directory, folder ?? ".");
    return { invocation, buildDir, targets: all.filter((word) => /^\w[^=]*$/.test(word)) };
  });
}

/** A subshell's `cd` is not seen to end, so folders read from a script's echo are told apart by their last name. */
export const isSameFolder = (left: string, right: string): boolean => baseName(left) === baseName(right);

/** The stage that was at work when the failure came, after the stages whose compilers or libraries it uses. */
export function stagesNeeded(invocations: Invocation[]): Stage[] {
  const stages = stagesIn(invocations);
  const [lastRun] = buildRunsIn(invocations.slice(-1));
  const failing =
    stages.findLast(({ buildDir }) => lastRun && isSameFolder(buildDir, lastRun.buildDir)) ?? stages.at(-1);
  if (!failing) return [];
  const needed = [failing];
  for (const stage of stages.slice(0, stages.indexOf(failing)).reverse()) {
    const isRepeat = needed.some(({ buildDir }) => buildDir === stage.buildDir);
    if (!isRepeat && (usedBy(needed, stage.buildDir) || usedBy(needed, stage.installDir))) needed.unshift(stage);
  }
  return needed;
}

export function usedBy(stages: Stage[], folder: string | null): boolean {
  const texts = stages.flatMap(({ options, configure }) => [...options, ...Object.values(configure.environment)]);
  return folder !== null && texts.some((text) => forwardSlashes(text).includes(`${folder}/`));
}

/** The checkout holds the folder given to CMake, and on a bot it lies directly in the builder's or script's folder. */
function checkoutOf({ sourceDir, configure }: Stage, builderDir: string | undefined): string {
  if (LLVM_SOURCE.test(sourceDir)) return path.posix.dirname(sourceDir);
  const parents = [configure.scriptDirectory, builderDir].flatMap((folder) => (folder ? botPath(null, folder) : []));
  const parent = parents.find((folder) => `${sourceDir}/`.startsWith(`${folder}/`));
  return parent ? botPath(parent, sourceDir.slice(parent.length + 1).split("/")[0] ?? "") : sourceDir;
}

/** Without a configure command, LLVM's layout shows in the paths of the failing command. */
function rootsInCommand({ command }: Failure): Roots {
  const paths = forwardSlashes(command ?? "").match(/(?<=^|[\s"'])(?:[a-z]:)?\/[^\s"']+/gi) ?? [];
  const before = (pattern: RegExp): string | undefined =>
    paths.flatMap((file) => pattern.exec(file)?.[1] ?? []).find((folder) => !/^\/usr\b/.test(folder));
  const source = before(
    new RegExp(`^(.+)${LLVM_FOLDERS.source}/(?:test|lib|tools|unittests)/(?!.*(?:Output/|Tests$))`),
  );
  const build = before(/^(.+?)\/(?:bin\/[^/]+|(?:tools\/[^/]+\/)?unittests\/.*Tests(?:\.exe)?)$/);
  const roots: Roots = new Map();
  if (source) roots.set(source, inSource());
  if (build) roots.set(build, inBuild());
  return roots;
}

/** Earlier stages go into a folder of the last one's. */
export function rootsOf(stages: Stage[], failure: Failure, builderDir: string | undefined): Roots {
  const last = stages.at(-1);
  if (!last) return rootsInCommand(failure);
  const roots: Roots = new Map();
  for (const [index, { buildDir, installDir }] of stages.entries()) {
    const isLast = index === stages.length - 1;
    if (installDir && !/^\/usr(?:\/local)?$/.test(installDir)) {
      roots.set(installDir, inBuild(isLast ? "install" : `stage${index + 1}-install`));
    }
    roots.set(buildDir, inBuild(isLast ? "" : `stage${index + 1}`));
  }
  return roots.set(checkoutOf(last, builderDir), inSource());
}
