import { expect, test } from "vitest";
import { feed } from "@/bench/simulator/feed";
import { simulate } from "@/bench/simulator/simulate";
import { SHORT_TRIAL } from "@/bench/simulator/sizes";
import { decide, getIncident, getIncidentGrid, listIncidents, rebuildIncidents } from "@/lib/api/incidents";
import { getRetention, setRetention } from "@/lib/api/retention";
import { readLogLines } from "@/lib/db/logs";
import { nextPruneSetting } from "@/lib/db/retention";
import { instancePerTest } from "@/lib/testing/instance";
import { drainJobs } from "../drain";
import { retentionJob } from "./retention";

const instance = instancePerTest();
const YEARS_AGO = Date.UTC(2020, 0, 10);

/** Three days of builds. */
const fill = () =>
  feed(instance, simulate({ ...SHORT_TRIAL, builders: 12, commits: 432, buildsPerCommit: 2 }, YEARS_AGO), {
    commitsPerRound: 432,
  });

async function prune() {
  for (let run = 0; run < 2; run++) {
    await nextPruneSetting.write(instance.db, 0);
    await drainJobs(instance, [retentionJob]);
    await instance.finishWork();
  }
}

const sizes = async () => ({ builds: await instance.db.build.count(), chunks: await instance.db.logChunk.count() });

async function regressions() {
  const { items } = await instance.api(listIncidents, { tab: "all", limit: 500 });
  const whole = await Promise.all(items.map(({ id }) => instance.api(getIncident, { id })));
  return whole
    .filter((incident) => incident.class === "regression")
    .map(({ id, tab, failure, evidence, suspects, ending, decisions }) => ({
      id,
      tab,
      failure,
      evidence,
      suspects,
      ending,
      decisions,
    }));
}

test("old builds and logs go; incidents, decisions and their evidence stay, through a rebuild too", async () => {
  await fill();
  const oldest = (await instance.api(listIncidents, { tab: "ended", limit: 500 })).items.findLast(
    (each) => each.class === "regression",
  );
  await instance.api(decide, { id: oldest.id, decision: { kind: "note", text: "Seen before." } });
  await instance.finishWork();
  const [before, incidents] = [await sizes(), await regressions()];

  await prune();
  expect(await sizes(), "by default, and however long ago the newest build was").toEqual(before);

  await instance.api(setRetention, { logDays: 1, buildDays: 1 });
  expect(await instance.api(getRetention, {})).toMatchObject({ logDays: 1, buildDays: 1 });
  expect(await retentionJob.due(instance), "a mistyped number can be taken back").toEqual([]);
  await prune();
  const after = await sizes();
  expect(after.builds).toBeLessThan(before.builds * 0.6);
  expect(after.chunks).toBeLessThan(before.chunks * 0.7);
  expect(await regressions()).toEqual(incidents);

  const { frozen, evidence, failure } = await instance.api(getIncident, { id: oldest.id });
  expect(frozen).toBe(true);
  await expect(instance.api(getIncidentGrid, { id: oldest.id })).resolves.toHaveProperty("rows");
  const cited = [];
  for await (const { lines } of readLogLines(instance.db, evidence.logId)) cited.push(...lines);
  expect(cited.length).toBeGreaterThanOrEqual(failure.log.last);

  await instance.api(rebuildIncidents, {});
  await instance.finishWork();
  expect(await regressions()).toEqual(incidents);
});
