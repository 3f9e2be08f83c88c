import { startReplay } from "@/lib/demo/replay";
import { expect, test } from "./fixtures";
import { readMaster } from "./record";
import { BUILDERS } from "./story/types";

const PATHS = [
  "builders",
  "builders?tags__contains=sanitizer",
  `builders/${BUILDERS.slow}`,
  `builders/${BUILDERS.slow}/builds?order=-number&limit=2&property=revision&property=got_revision`,
  "builders/2/builds/3",
  "builders/999/builds",
  "workers?order=workerid",
  "builds?order=-buildid&limit=5&offset=2&buildid__lt=40",
  "builds?order=buildid&results__eq=2&results__eq=5&field=buildid&field=results",
  "builds?order=buildid&results__ne=0&results__ne=2",
  "builds?order=-builderid&order=number&buildid__ge=70&property=*",
  "builds?complete=false",
  "builds?field=number&order=buildid",
  "builds?colour=red",
  "builds?buildid=1,2",
  "builds/9999",
  "builds/25?property=scheduler",
  "builds/25/properties",
  "builds/25/changes",
  "builds/25/steps",
  "builds/25/steps/2/logs/stdio/contents?limit=5",
  "builds/9999/steps",
  "steps/107/logs",
  "logs/100",
  "logs/100/contents",
  "logs/100/contents?offset=2&limit=3",
  "logs/100/contents?offset=9999&limit=3",
  "logs/100/contents?offset=9999",
  "changes?order=-changeid&limit=3&changeid__lt=20",
  "buildrequests?order=buildrequestid&results=3&limit=4",
  "buildrequests/5/builds",
  "buildsets/3",
  "forceschedulers",
  "nothing",
];

async function answer(url, path) {
  const response = await fetch(`${url}/api/v2/${path}`, { headers: { accept: "application/json" } });
  return { status: response.status, body: response.ok ? await response.json() : null };
}

test("the replay answers as the live master does", async ({ live }) => {
  await live.played();
  const replay = await startReplay(await readMaster(live.lab.url));
  try {
    for (const path of PATHS)
      expect.soft(await answer(replay.url, path), path).toEqual(await answer(live.lab.url, path));
  } finally {
    replay.close();
  }
});
