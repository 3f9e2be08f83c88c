import { writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { gzipSync } from "node:zlib";
import { COLLECTIONS, RECORDED, RECORDING_FILE, type RecordedMaster, type Recording } from "@/lib/demo/recording";
import type { Lab } from "./lab";
import { list, type Row } from "./master";

/** Everything that the master's REST API tells of its builds. */
export async function readMaster(url: string): Promise<RecordedMaster> {
  const builds = await list(url, "builds?property=*");
  const [steps, logs]: [Row[], Row[]] = [[], []];
  const logText: RecordedMaster["logText"] = {};
  const buildChanges: RecordedMaster["buildChanges"] = {};
  for (const id of builds.map(({ buildid }) => Number(buildid))) {
    steps.push(...(await list(url, `builds/${id}/steps`)));
    buildChanges[id] = (await list(url, `builds/${id}/changes`)).map(({ changeid }) => Number(changeid));
  }
  for (const { stepid } of steps) logs.push(...(await list(url, `steps/${Number(stepid)}/logs`)));
  for (const { logid, num_lines } of logs) {
    const [chunk] = num_lines ? await list(url, `logs/${Number(logid)}/contents`) : [];
    logText[Number(logid)] = typeof chunk?.content === "string" ? chunk.content : "";
  }
  const nested: Partial<RecordedMaster["collections"]> = { builds, steps, logs };
  const entries = await Promise.all(COLLECTIONS.map(async (name) => [name, nested[name] ?? (await list(url, name))]));
  return { collections: Object.fromEntries(entries) as RecordedMaster["collections"], logText, buildChanges };
}

/** Replaces the demo's recording with this lab's builds and history. */
export async function record(lab: Lab): Promise<void> {
  const endedAt = Math.ceil(Date.now() / 1000);
  const recording: Recording = { endedAt, commits: lab.commits, master: await readMaster(lab.url) };
  const text = JSON.stringify(recording)
    .replaceAll(`${hostname()}:${lab.root}`, `lab:${lab.root}`)
    .replaceAll(lab.root, RECORDED.root)
    // The git poller's refs hold the repository's path, escaped.
    .replaceAll(encodeURIComponent(lab.root), encodeURIComponent(RECORDED.root))
    .replaceAll(lab.url, RECORDED.url);
  await writeFile(RECORDING_FILE, gzipSync(text, { level: 9 }));
  console.log(`Recorded ${recording.master.collections.builds.length} builds in ${RECORDING_FILE}.`);
}
