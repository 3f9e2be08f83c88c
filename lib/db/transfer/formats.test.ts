import { createReadStream, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { getIncident, listIncidents } from "@/lib/api/incidents";
import { getLogLines } from "@/lib/api/logs";
import { instancePerTest } from "@/lib/testing/instance";
import { tableContents } from "@/lib/testing/table-contents";
import { readMigrations } from "../migrate";
import { importDatabase } from "./import";

const instance = instancePerTest();
const FOLDER = path.join(import.meta.dirname, "fixtures");
const snapshots = readdirSync(FOLDER).sort();

test("today's format has its export (`npm run snapshot` writes it)", async () => {
  expect(snapshots.at(-1)).toBe(`${(await readMigrations()).at(-1).name}.jsonl.gz`);
});

test.each(snapshots)("%s opens whole", async (name) => {
  const file = path.join(FOLDER, name);
  await importDatabase(instance.databaseUrl, createReadStream(file));
  const entries = gunzipSync(readFileSync(file)).toString().trimEnd().split("\n").map(JSON.parse);
  const contents = await tableContents(instance.databaseUrl);
  for (const table of ["Source", "Build", "LogChunk", "Failure", "Commit", "Incident", "Decision", "Webhook"]) {
    expect(contents[table], table).toHaveLength(
      entries.flatMap((entry) => (entry.table === table ? entry.rows : [])).length,
    );
  }

  const { items } = await instance.api(listIncidents, { tab: "all" });
  const incidents = await Promise.all(items.map(({ id }) => instance.api(getIncident, { id })));
  const noted = incidents.find(({ decisions }) => decisions[0]?.note === "Kept through every version.");
  expect(noted.topSuspect.commit.sha).toMatch(/^[0-9a-f]{40}$/);
  const { lines } = await instance.api(getLogLines, {
    id: noted.evidence.logId,
    from: noted.failure.log.cause,
    count: 1,
  });
  expect(lines[0]).toContain("error");
});
