import { stripVTControlCharacters } from "node:util";
import type { Failure } from "@/lib/parse/failure";
import type { Evidence } from "./types";

/** A text shorter than this is an excerpt that someone chose, so all of it counts. */
const EXCERPT_BYTES = 8192;
/** A log that reports its own progress is whole, however short, and most of it is beside the point. */
const PROGRESS = /^(?:PASS: |-- Testing: |\[\d+\/\d+\] )/m;
const LINE_PREFIX = /^(?:> ?)*(?:\[?\d{4}-\d\d-\d\d[T ][\d:.]+Z?\]? |\[?\d\d:\d\d:\d\d\]? )?/gm;

/** A log's failures, and its text too if it is an excerpt, which may be in no format that the parser knows. */
export function evidenceOfLog(failures: Failure[], start: Uint8Array): Evidence {
  const text = stripVTControlCharacters(new TextDecoder().decode(start)).replace(LINE_PREFIX, "");
  if (start.length >= EXCERPT_BYTES || PROGRESS.test(text)) return { failures };
  return { failures: failures.filter(({ recognised }) => recognised), text };
}
