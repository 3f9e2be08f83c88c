import { report } from "../measure";
import { at } from "../simulator/dice";
import { LLVM_SIZE } from "../simulator/sizes";
import { timeCommands } from "./commands";
import { datasetOf, type Dataset } from "./dataset";
import { buildsPerSecond, timeReadersInBackfill, timeStorm } from "./load";
import { timePages } from "./pages";
import { timeReads } from "./routes";
import { setStage, type Stage } from "./stage";
import { timeWrites } from "./writes";

interface Stages {
  tenth: Stage;
  full: Stage;
}

/** Those that change the data come last. */
export const SCALE_PARTS: Record<string, (stages: Stages, database: string) => Promise<void>> = {
  async routes({ tenth, full }, database) {
    const rows = [...(await timeReads([tenth, full]))].map(([name, p95]) => [name, ...p95, at(p95, 1) / at(p95, 0)]);
    report(`Read routes on ${database}, p95 in ms`, [["route", "tenth", "full", "ratio"], ...rows]);
  },
  pages: async ({ full }, database) => report(`Pages on ${database}, median ms to paint`, await timePages(full)),
  async ingest({ tenth, full }, database) {
    const rows = [
      ["tenth", await buildsPerSecond(tenth)],
      ["full", await buildsPerSecond(full)],
    ];
    report(`Ingest with triage on ${database}, builds/s`, rows);
  },
  readers: async ({ full }, database) => report(`Readers on ${database}`, await timeReadersInBackfill(full)),
  writes: async ({ full }, database) => report(`Writes on ${database}, p95 in ms`, await timeWrites(full)),
  commands: async ({ full }, database) => report(`Commands on ${database}, median ms`, await timeCommands(full)),
  storm: async ({ full }, database) => report(`5,000 tests on 100 bots, on ${database}`, await timeStorm(full)),
};

export async function datasets(commits: number): Promise<[Dataset, Dataset]> {
  return [await datasetOf({ ...LLVM_SIZE, commits: commits / 10 }), await datasetOf({ ...LLVM_SIZE, commits })];
}

/** On the PostgreSQL server at `serverUrl` or, without one, embedded. */
export async function measureScale(
  parts: string[],
  [small, large]: [Dataset, Dataset],
  serverUrl?: string,
): Promise<void> {
  const tenth = await setStage(small, serverUrl);
  try {
    const full = await setStage(large, serverUrl);
    try {
      for (const [name, measure] of Object.entries(SCALE_PARTS)) {
        if (parts.includes(name)) await measure({ tenth, full }, serverUrl ? "PostgreSQL" : "the embedded database");
      }
    } finally {
      await full.close();
    }
  } finally {
    await tenth.close();
  }
}
