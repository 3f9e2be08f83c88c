import type { Word } from "@/lib/api/reproduction";
import { baseName, isAbsolute, relocate, type Roots } from "./words";

/** Caches, job counts and the places of tools belong to a machine. The user's CMake finds or is told their own. */
const MACHINE_SETTING =
  /_LAUNCHER$|^LLVM_CCACHE_|^LLVM_PARALLEL_\w+_JOBS$|^CMAKE_MAKE_PROGRAM$|_EXECUTABLE$|_SYMBOLIZER_PATH$|^(?:S?CCACHE|BUILDBOT|VSCMD)_|^VisualStudioVersion$/;
/** These choose which tests run, or where their results go. */
const TEST_SELECTION = /^(?:LIT_(?:FILTER|FILTER_OUT|NUM_SHARDS|RUN_SHARD)|GTEST_(?:FILTER|OUTPUT|\w*SHARD\w*))$/;
const TOOL = /^(?:CC|CXX|FC|CMAKE_(?:\w+_COMPILER|AR|RANLIB|LINKER)|LLVM_USE_LINKER)$/;
const LAUNCHER = /^\S*(?:ccache|distcc|icecc)(?:\.exe)?[ ;]/;
const SANITIZER_FILES = /(?:^|[:, ])(?:log_path|log_exe_name|external_symbolizer_path)=[^:, ]*/g;
const LIT_MACHINE_OPTION = /(?:-j|--threads|--workers|--xunit-xml-output|--resultdb-output)[ =;]?[^\s'";]+/g;

/** A CMake or environment variable's value for the user's machine, or null if it is better left unset there. */
function portableValue(name: string, value: string, roots: Roots): Word | null {
  if (MACHINE_SETTING.test(name) || TEST_SELECTION.test(name)) return null;
  if (name.endsWith("SAN_OPTIONS")) return relocate(value.replace(SANITIZER_FILES, "").replace(/^[:, ]/, ""), roots);
  if (/LIT_(?:ARGS|OPTS)$/.test(name)) return relocate(value.replace(LIT_MACHINE_OPTION, "").trim(), roots);
  if (!TOOL.test(name)) return relocate(value, roots);
  const tool = value.replace(LAUNCHER, "");
  const relocated = relocate(tool, roots);
  const isBuiltHere = relocated.some((part) => typeof part !== "string");
  return isBuiltHere || !isAbsolute(tool) || / -/.test(tool) ? relocated : [baseName(tool)];
}

export function portableOption(option: string, roots: Roots): Word[] {
  const [, head, name = "", value = ""] = /^(-D([^:=]+)(?::\w+)?=)(.*)/s.exec(option) ?? [];
  if (!head) return [relocate(option, roots)];
  const word = portableValue(name, value, roots);
  return word ? [[head, ...word]] : [];
}

export function portableEnvironment(environment: Record<string, string>, roots: Roots): Record<string, Word> {
  const entries = Object.entries(environment).flatMap(([name, value]) => {
    const word = /^[a-z_]\w*$/i.test(name) && portableValue(name, value, roots);
    return word && word.some((part) => part !== "") ? [[name, word] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** Absolute paths in a word that are neither the user's folders nor the system's. */
export function foreignPaths(word: Word): string[] {
  const text = word.map((part) => (typeof part === "string" ? part : "_")).join("");
  const paths = text.match(/(?<=(?:^|[\s=,;:])(?:-[CIL])?)(?:\b[a-z]:[\\/]|\/[\w.-]+\/)[^\s,;:'"]*/gi) ?? [];
  return paths.filter((file) => !/^\/(?:usr|bin|lib|dev|tmp)\//.test(file));
}
