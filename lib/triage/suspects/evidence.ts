import { stripVTControlCharacters } from "node:util";
import type { Failure } from "@/lib/parse/failure";
import type { Evidence } from "./types";

/** A text this short is an excerpt that someone chose, so all of it counts. */
export const EXCERPT_BYTES = 8192;

/** A log's failures, and its text too if it is an excerpt that the parser may not know the format of. */
export function evidenceOfLog(failures: Failure[], start: string): Evidence {
  if (start.length >= EXCERPT_BYTES) return { failures };
  return { failures: failures.filter(({ recognised }) => recognised), text: stripVTControlCharacters(start) };
}
