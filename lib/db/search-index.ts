import { uniq } from "es-toolkit";
import type { Failure } from "@/lib/parse/failure";
import type { Db } from "./connection";
import { storableJson } from "./storable";

const MAX_MESSAGE_CHARACTERS = 1000;
const MAX_FRAMES = 24;

function causeText({ kind, message, file, frame, blameFrame, runningPass, stacks }: Failure): string {
  const frames = stacks.flatMap((stack) => stack.frames.filter(({ role }) => role !== "plumbing").slice(0, MAX_FRAMES));
  const parts = [kind, message.slice(0, MAX_MESSAGE_CHARACTERS), file, frame, blameFrame, runningPass];
  return uniq([...parts, ...frames.map((each) => each.function)].filter(Boolean)).join("\n");
}

/** Makes failures findable. Call it in the transaction that stores them. */
export async function indexFailures(db: Db, failures: Failure[]): Promise<void> {
  const causes = [...new Map(failures.map((failure) => [failure.signature, failure])).values()];
  const tests = uniq(failures.flatMap(({ stableTest }) => stableTest ?? []));
  const entries = [
    ...causes.map((failure) => ({ kind: "cause", key: failure.signature, text: causeText(failure).toLowerCase() })),
    ...tests.map((test) => ({ kind: "test", key: test, text: test.toLowerCase() })),
  ];
  if (entries.length === 0) return;
  // In one order for every writer, so that two of them cannot deadlock.
  await db.$executeRaw`
    INSERT INTO "SearchEntry" (kind, key, text)
    SELECT kind, key, text
    FROM json_to_recordset(${storableJson(entries)}::json) AS entry (kind "SearchKind", key text, text text)
    WHERE NOT EXISTS (SELECT FROM "SearchEntry" known WHERE (known.kind, known.key) = (entry.kind, entry.key) OFFSET 0)
    ORDER BY kind, key
    ON CONFLICT DO NOTHING`;
}

/** Drops the entries of failures that are no longer stored. */
export async function pruneSearchIndex(db: Db): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "SearchEntry" entry
    WHERE kind = 'cause' AND NOT EXISTS (SELECT FROM "Failure" WHERE signature = entry.key)`;
  await db.$executeRaw`
    DELETE FROM "SearchEntry" entry
    WHERE kind = 'test' AND NOT EXISTS (SELECT FROM "Failure" WHERE "stableTest" = entry.key)`;
}
