import path from "node:path";
import { escapeRegExp } from "es-toolkit";
import type { Word } from "@/lib/api/reproduction";

export const inSource = (below = ""): Word => [{ folder: "SRC" }, ...(below ? [`/${below}`] : [])];
export const inBuild = (below = ""): Word => [{ folder: "BUILD" }, ...(below ? [`/${below}`] : [])];
export const words = (...parts: (string | Word)[]): Word[] =>
  parts.map((part) => (typeof part === "string" ? [part] : part));

export const forwardSlashes = (text: string): string => text.replaceAll("\\", "/");
export const isAbsolute = (file: string): boolean => path.win32.isAbsolute(file);
export const baseName = (file: string): string => path.win32.basename(file);
export const programName = (file: string): string => baseName(file).replace(/\.exe$/i, "");

/** A path on the bot, whatever its system, with forward slashes. It stays relative if `directory` is not known. */
export function botPath(directory: string | null, file: string): string {
  const joined = isAbsolute(file) || directory === null ? file : `${directory}/${file}`;
  return path.posix.normalize(forwardSlashes(joined)).replace(/(?<=.)\/$/, "");
}

/** The bot's folders, and what stands for each on the user's machine. */
export type Roots = Map<string, Word>;

/** Replaces the bot's folders wherever they stand in an argument. */
export function relocate(text: string, roots: Roots): Word {
  const known = [...roots].filter(([folder]) => isAbsolute(folder)).sort(([a], [b]) => b.length - a.length);
  if (known.length === 0) return [text];
  const folders = known.map(([folder]) => escapeRegExp(folder).replaceAll("/", String.raw`[\\/]+`));
  // A folder begins a word, follows a separator, or is joined to an option such as -I or /Fo.
  const start = String.raw`(?:(?<=^|[\s=,;:"'@]|(?:^|\s)-[a-z]{1,8})|(?=[a-z]:))`;
  const pattern = new RegExp(String.raw`${start}(${folders.join("|")})(?![\w.+-])`, "i");
  const normal = (folder: string): string => folder.replace(/[\\/]+/g, "/").toLowerCase();
  const rootOf = (folder: string): Word => known.find(([root]) => normal(root) === normal(folder))?.[1] ?? [folder];
  return text.split(pattern).flatMap((part, index) => (index % 2 ? rootOf(part) : part || (text ? [] : "")));
}
