import { tmpdir } from "node:os";
import { Command } from "commander";
import { dataFolder } from "@/lib/config";
import { wholeNumber } from "@/lib/cli/shared/options";
import { openInstance } from "@/lib/server/instance";
import { createTestDatabase } from "@/lib/testing/database";
import { scoreFleet } from "./score";
import { simulate, type FleetSize } from "./simulate";
import { TRIAL } from "./sizes";

interface Options extends FleetSize {
  commitsPerRound: number;
  misses: number;
  data?: string;
}

const { data, misses, commitsPerRound, ...size } = new Command("npm run simulate --")
  .description("Plays a simulated fleet through the real pipeline, and scores triage against the truth.")
  .option("--seed <n>", "", wholeNumber, TRIAL.seed)
  .option("--builders <n>", "", wholeNumber, TRIAL.builders)
  .option("--commits <n>", "", wholeNumber, TRIAL.commits)
  .option("--builds-per-commit <n>", "", Number, TRIAL.buildsPerCommit)
  .option("--commits-per-break <n>", "", wholeNumber, TRIAL.commitsPerBreak)
  .option("--flaky-tests <n>", "", wholeNumber, TRIAL.flakyTests)
  .option("--commits-per-round <n>", "how often triage runs", wholeNumber, 4)
  .option("--misses <n>", "list this many misses of each measure", wholeNumber, 0)
  .option("--data <dir>", "keep the result in this new data folder (or in DATABASE_URL), to be served")
  .parse()
  .opts<Options>();

const scratch = data ? null : await createTestDatabase();
const databaseUrl = scratch?.url ?? process.env.DATABASE_URL;
const dataDir = data ? dataFolder(data) : tmpdir();
const { context, close } = await openInstance({ dataDir, databaseUrl, worker: false, logLevel: "warn" });
try {
  const fleet = simulate(size);
  const started = performance.now();
  for (const [measure, figure] of Object.entries(await scoreFleet(context, fleet, commitsPerRound))) {
    console.log(`${measure}: ${(figure.share * 100).toFixed(1)}% of ${figure.of}`);
    for (const miss of figure.misses.slice(0, misses)) console.log(`  ${miss}`);
  }
  console.log(`${fleet.builds.length} simulated builds in ${Math.round((performance.now() - started) / 1000)} s`);
} finally {
  await close();
  await scratch?.close();
}
