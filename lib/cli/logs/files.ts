import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { messageOf, UserError } from "@/lib/errors";
import type { ProjectPattern } from "@/lib/parse/patterns-schema";
import type { Bytes } from "@/lib/sources/saved-text";

export const STANDARD_INPUT = "-";
export const CONFIG_FILE = "botsheriff.json";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

function unreadable(file: string, error: unknown): UserError {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return new UserError("not-found", `Cannot read ${file}: ${REASONS[code] ?? messageOf(error)}.`);
}

/** Through one buffer: a stream's new buffer for every chunk costs as much as parsing it. */
async function* chunksOf(file: string): Bytes {
  const handle = await open(file);
  const buffer = Buffer.allocUnsafe(2 ** 20);
  try {
    for (let size; (size = (await handle.read(buffer)).bytesRead);) yield buffer.subarray(0, size);
  } finally {
    await handle.close();
  }
}

export async function* bytesOf(file: string): Bytes {
  try {
    yield* file === STANDARD_INPUT ? process.stdin : chunksOf(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}

export async function readPatterns(file: string): Promise<ProjectPattern[]> {
  const { projectConfigSchema } = await import("@/lib/parse/patterns-schema");
  const bytes = await readFile(file).catch((error: unknown) => Promise.reject(unreadable(file, error)));
  let config: unknown;
  try {
    config = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new UserError("invalid", `${file} is not JSON: ${messageOf(error)}.`);
  }
  const { data, error } = projectConfigSchema.safeParse(config);
  if (data) return data.patterns;
  const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new UserError("invalid", `${file}: ${problems.join("; ")}`);
}

/** From the file that was named, or else from this folder's, if it has one. */
export async function localPatterns(named: string | undefined): Promise<ProjectPattern[]> {
  return named !== undefined || existsSync(CONFIG_FILE) ? readPatterns(named ?? CONFIG_FILE) : [];
}
