import type { z } from "zod";
import { MAX_PASTE_BYTES, type diagnosePaste } from "@/lib/api/paste";
import type { Db } from "@/lib/db/connection";
import { knownIncidents, resolveLinks, storedFailures } from "@/lib/db/paste";
import { patternsSetting } from "@/lib/db/patterns";
import { createParser, mergeFailures } from "@/lib/parse";
import { builderNamesIn, buildLinksIn } from "./build-links";
import { logBlocks } from "./log-blocks";
import { asUtf8, inTurns, limited, savedText, type Bytes } from "./saved-text";

export const MAX_DIAGNOSES = 200;

/** Stores nothing and fetches nothing. */
export async function diagnoseText(db: Db, file: Bytes): Promise<z.input<typeof diagnosePaste.output>> {
  const parser = createParser({ patterns: await patternsSetting.read(db) });
  const bytes = inTurns(savedText(limited(await asUtf8(file), MAX_PASTE_BYTES, "The unpacked text")));
  let head: string | undefined;
  // Redacted like a stored log, so that one failure gets one signature.
  for await (const { text } of logBlocks(bytes)) {
    head ??= text;
    parser.write(Buffer.from(text));
  }
  const { failures, capped, lineCount } = parser.end();
  const links = await resolveLinks(db, buildLinksIn(head ?? ""), builderNamesIn(head ?? ""));
  const buildIds = links.flatMap(({ build }) => build?.id ?? []);
  const stored = await storedFailures(db, buildIds, MAX_DIAGNOSES);
  const pasted = failures.slice(0, MAX_DIAGNOSES).map((failure) => ({ failure, logId: null }));
  // A mail's excerpt often ends before the cause, so the stored build comes first.
  const merged = mergeFailures([...stored.entries, ...pasted]);
  const entries = merged.slice(0, MAX_DIAGNOSES);
  const incidents = await knownIncidents(
    db,
    entries.map(({ failure }) => failure),
  );
  return {
    diagnoses: entries.map((entry, index) => ({ ...entry, incidents: incidents[index] ?? [] })),
    omitted:
      merged.length - entries.length + Math.max(stored.omitted, failures.length - pasted.length + capped.failures),
    links,
    lineCount,
  };
}
