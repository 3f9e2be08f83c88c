import { setTimeout as sleep } from "node:timers/promises";
import { range } from "es-toolkit";
import { listIncidents } from "@/lib/api/incidents";
import { listBots } from "@/lib/api/bots";
import { listSources, syncSource } from "@/lib/api/sources";
import { getWork } from "@/lib/api/system";
import { AFRESH, percentile, timed, timeGet, type Cell } from "../measure";
import type { Build } from "../simulator/builds";
import { at, createDice } from "../simulator/dice";
import { createBreak, type Break } from "../simulator/faults";
import { testNamed } from "../simulator/project";
import { addBuilds } from "./master";
import { readUrls } from "./routes";
import type { Stage } from "./stage";

const READERS = 50;
/** What open tabs ask for, each once in this time. */
const REFRESH_MS = 2000;
const WATCHED = ["/incidents", "/bots", "/incidents/:id", "/builds/:id", "/commits/:rev/status"];
const QUIET_MS = 15_000;
const STORM = { tests: 5000, bots: 100 };

async function syncToTheEnd({ product: { api }, heldBack }: Stage, id: number): Promise<void> {
  await api(syncSource, { id });
  while ((await api(getWork, {})).items.length > 0) await sleep(200);
  const { items } = await api(listBots, { source: id, limit: 500 });
  const newest = Math.max(
    ...items.flatMap(({ recent }) => recent.map(({ finishedAt }) => Date.parse(finishedAt ?? "0"))),
  );
  if (newest < at(heldBack, heldBack.length - 100).end) {
    throw new Error(`The master's builds did not arrive: ${JSON.stringify(await api(listSources, {}))}`);
  }
}

/** The p95 of readers while `work` goes on. Any error of theirs ends the benchmark. */
async function readDuring(
  { product, samples }: Stage,
  readers: number,
  work: Promise<unknown>,
  headers = {},
): Promise<number> {
  const urls = readUrls(samples);
  const times: number[] = [];
  let working = true;
  async function read(reader: number): Promise<void> {
    const own = urls.get(at(WATCHED, reader % WATCHED.length)) ?? [];
    await sleep((reader * REFRESH_MS) / readers);
    for (let round = reader; working; round++) {
      times.push(await timeGet(product.url + at(own, round % own.length), headers));
      await sleep(REFRESH_MS);
    }
  }
  await Promise.all([work.finally(() => (working = false)), ...range(readers).map(read)]);
  return percentile(times, 0.95);
}

/** From the master's REST API to triaged incidents, on top of the history. */
export async function buildsPerSecond(stage: Stage): Promise<number> {
  const [ms] = await timed(() => syncToTheEnd(stage, stage.sourceIds[0]));
  return stage.heldBack.length / (ms / 1000);
}

export async function timeReadersInBackfill(stage: Stage): Promise<Cell[][]> {
  const quiet = await readDuring(stage, READERS, sleep(QUIET_MS));
  const unshared = await readDuring(stage, READERS, sleep(QUIET_MS), AFRESH);
  const busy = await readDuring(stage, READERS, syncToTheEnd(stage, stage.sourceIds[1]));
  return [
    [`p95 of ${READERS} readers, ms`, quiet],
    ["the same with no reply shared, ms", unshared],
    ["the same during a backfill, ms", busy],
    ["ratio to the first", busy / quiet],
    ["ratio to the second", busy / unshared],
  ];
}

function stormBuilds({ fleet }: Stage): Build[] {
  const [component, position] = [at(fleet.components, 0), fleet.commits.length - 1];
  const tests = range(STORM.tests).map((n) => testNamed(component, `storm-${n}`));
  const fault: Break = { ...createBreak(createDice(1), component, position), kind: "mismatch", tests };
  const start = Math.floor(Date.now() / 1000) * 1000;
  return fleet.builders.slice(0, STORM.bots).map((builder) => {
    const worker = at(builder.workers, 0);
    return { builder, number: 1_000_000, worker, position, start, end: start + 1000, outage: null, faults: [fault] };
  });
}

/** Each test fails at a check line of its own, so each has a signature of its own. */
export async function timeStorm(stage: Stage): Promise<Cell[][]> {
  addBuilds(stage.master, stage.fleet, stormBuilds(stage));
  const syncing = timed(() => syncToTheEnd(stage, stage.sourceIds[0]));
  const p95 = await readDuring(stage, WATCHED.length, syncing);
  const { items } = await stage.product.api(listIncidents, { tab: "all", q: "storm-" });
  const after = await Promise.all(
    items.slice(0, 1).map(({ id }) => timeGet(`${stage.product.url}/api/v1/incidents/${id}`)),
  );
  return [
    ["seconds until all is triaged", (await syncing)[0] / 1000],
    [
      "incidents (tests x bots)",
      items
        .map(({ testCount, builderCount }) => `${testCount} x ${builderCount}`)
        .slice(0, 5)
        .join(", "),
    ],
    ["p95 of readers meanwhile, ms", p95],
    ["reading that incident, ms", ...after],
    ["reading /bots after it, ms", await timeGet(`${stage.product.url}/api/v1/bots?limit=500`)],
  ];
}
