import { range, uniqBy } from "es-toolkit";
import { rankSuspects } from "@/lib/triage/suspects";
import { readLabelled, queryOf } from "./cases";

const RUNS = 50;

if (!process.argv[2]) throw new Error("Usage: npx tsx bench/eval/speed.ts suspects.jsonl.gz");
const cases = readLabelled(process.argv[2]);
const commits = uniqBy(
  cases.flatMap(({ candidates }) => candidates),
  ({ sha }) => sha,
);

for (const size of [200, 2000]) {
  const times = range(RUNS).flatMap((run) => {
    const given = cases[run];
    if (!given) return [];
    const query = { ...queryOf(given), candidates: commits.slice(run * 20, run * 20 + size) };
    const start = process.cpuUsage();
    rankSuspects(query);
    const { user, system } = process.cpuUsage(start);
    return [(user + system) / 1000];
  });
  const [first] = times;
  times.sort((a, b) => a - b);
  console.log(
    `${size} commits, in ms of CPU: first ${first?.toFixed(0)}, median ${times[RUNS / 2]?.toFixed(0)}, p90 ${times[RUNS * 0.9]?.toFixed(0)}`,
  );
}
