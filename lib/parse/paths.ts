import { posix } from "node:path";

const LLVM_PROJECTS =
  "llvm|clang|clang-tools-extra|lld|lldb|mlir|flang|flang-rt|polly|bolt|compiler-rt|openmp|offload|libc|libclc|libcxx|libcxxabi|libunwind|orc-rt|cross-project-tests|third-party";
const SOURCE_FOLDERS = "lib|include|src|source|test|tests|unittests|tools|utils|examples|cmake";

const SYSTEM = /^\/(?:usr\/(?:local\/)?(?:include|lib\w*|share|bin)|lib\w*|Library|Applications)\/|^\w:\/Program Files/;
const MONOREPO = new RegExp(`/llvm-project[^/]*/((?:${LLVM_PROJECTS}|runtimes|cmake|utils)/.*)`);
/** Before the monorepo, projects were checked out inside LLVM's folders. */
const NESTED_PROJECT =
  /\/(?:tools|projects)\/((?:clang|lld|lldb|polly|compiler-rt)\/(?:lib|include|test|unittests)\/.*)/;
const PROJECT = new RegExp(
  `/((?:${LLVM_PROJECTS})/(?:${SOURCE_FOLDERS}|runtime|unittest|packages|clangd|clang-tidy|ELF|COFF|MachO|wasm)/.*)`,
);
/** Where GitHub Actions and Jenkins check a repository out. */
const CI_CHECKOUT = /^(?:\/home\/runner\/work|\/Users\/runner\/work|\/__w|\w:\/a)\/([^/]+)\/\1\/|\/workspace\/[^/]+\//;
const SOURCE_FOLDER = new RegExp(`^(?:${SOURCE_FOLDERS})$`);
const CHECKOUT_NAME = /^(?:src|source)$/;

export const fileName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** From the last folder with a conventional name. `src` above such a folder is more often the checkout than part of it. */
function fromSourceFolder(path: string): string | undefined {
  const parts = path.split("/");
  let start = parts.slice(0, -1).findLastIndex((part) => SOURCE_FOLDER.test(part));
  if (start < 0) return undefined;
  const isPartOfTree = (part = ""): boolean => SOURCE_FOLDER.test(part) && !CHECKOUT_NAME.test(part);
  while (isPartOfTree(parts[start - 1])) start--;
  return parts.slice(start).join("/");
}

function relativeToRepository(printed: string): string {
  const path = posix.normalize(printed.replaceAll("\\", "/"));
  if (SYSTEM.test(path)) return path;
  const rooted = `/${path}`;
  const inLlvm = MONOREPO.exec(rooted) ?? NESTED_PROJECT.exec(rooted) ?? PROJECT.exec(rooted);
  if (inLlvm?.[1]) return inLlvm[1];
  if (!/^(?:\/|\w:\/|\.\.\/)/.test(path)) return path;
  const checkout = CI_CHECKOUT.exec(path);
  if (checkout) return path.slice(checkout.index + checkout[0].length);
  return fromSourceFolder(path) ?? path.replace(/^(?:\.\.\/)+/, "");
}

/** A bot's path as the repository has it. Outside LLVM's layout it may be only the end of that path. */
export function repositoryPath(printed: string): string {
  const isPlain = !/\\|\/\.|\/\//.test(printed);
  return (isPlain && MONOREPO.exec(printed)?.[1]) || relativeToRepository(printed);
}

export interface Location {
  file: string;
  line: number | null;
}

/** Reads `file:line`, `file:line:column`, `file(line)` or `file(line,column)`, after the name of a tool if there is one. */
export function readLocation(text: string): Location | null {
  const match = /:(\d+)(?::\d+)?$|\((\d+)(?:, ?\d+)?\)$/.exec(text);
  if (!match?.index) return null;
  const before = text.slice(0, match.index);
  const path = before.slice(before.lastIndexOf(": ") + 1).trim();
  return { file: repositoryPath(path), line: lineNumber(match[1] ?? match[2]) };
}

/** Tools print line 0 where they do not know it. */
export function lineNumber(digits: string | undefined): number | null {
  return digits && digits.length < 10 ? Number(digits) || null : null;
}
