import { mkdir, rm, writeFile } from "node:fs/promises";
import { decide, listIncidents } from "@/lib/api/incidents";
import { addWebhook } from "@/lib/api/notifications";
import { getExport } from "@/lib/api/system";
import { readMigrations } from "@/lib/db/migrate";
import { installDemo } from "@/lib/demo/install";
import { openInstance } from "@/lib/server/instance";
import { localSession } from "@/lib/server/local-session";

// Stores the demo, with a note and a webhook, as an export of today's format.

const FOLDER = "lib/db/transfer/fixtures";
/** Its path is in the export, so it names nobody. */
const dataDir = "/tmp/botsheriff-snapshot";
process.env.USER = "triager-1";

await rm(dataDir, { recursive: true, force: true });
const { context, close } = await openInstance({ dataDir, databaseUrl: undefined, worker: false });
try {
  const { api, finishWork } = localSession(context);
  (await installDemo(context)).close();
  for (const { id } of (await api(listIncidents, { limit: 1 })).items) {
    await api(decide, { id, decision: { kind: "note", text: "Kept through every version." } });
  }
  await api(addWebhook, { url: "https://hooks.example.com/secret" });
  await finishWork();
  const file = `${FOLDER}/${(await readMigrations()).at(-1)?.name}.jsonl.gz`;
  await mkdir(FOLDER, { recursive: true });
  await writeFile(file, Buffer.from(await (await api(getExport, {})).arrayBuffer()), { flag: "wx" });
  console.log(`Wrote ${file}`);
} finally {
  await close();
  await rm(dataDir, { recursive: true });
}
