import { chunk } from "es-toolkit";
import type { Context } from "@/lib/context";
import { appendCommits } from "@/lib/db/branch-history";
import { storeBuilders, storeBuilds, storeDetails, type SourceKey } from "@/lib/db/builds";
import type { Db } from "@/lib/db/connection";
import { storeLog } from "@/lib/db/logs";
import { ensureBranch, ensureRepositoryWithoutGit } from "@/lib/db/repositories";
import { drainJobs } from "@/lib/jobs/drain";
import type { Build } from "./builds";
import { at } from "./dice";
import { stepsOf } from "./logs";
import type { Fleet } from "./simulate";

export const SOURCE_NAME = "Simulated fleet";
const BUILDS_PER_TRANSACTION = 500;

export interface FeedOptions {
  /** How many commits land between one run of the jobs and the next. */
  commitsPerRound: number;
  afterRound?: (commitsFed: number) => Promise<void> | void;
}

/** Stores builds as a source's adapter does, and gives their ids. */
export async function storeSimulatedBuilds(
  db: Db,
  source: SourceKey,
  fleet: Fleet,
  builds: Build[],
): Promise<number[]> {
  const steps = builds.map(stepsOf);
  const records = builds.map(({ builder, number, worker, position, start, end }, index) => ({
    builder: builder.name,
    number,
    worker,
    revision: at(fleet.commits, position).sha,
    startedAt: new Date(start),
    finishedAt: new Date(end),
    result: at(steps, index).at(-1)?.result ?? "success",
    facts: { scheduler: `main:${builder.projects.toSorted().join(",")}`, builddir: `/home/bot/${builder.name}` },
  }));
  const stored = await storeBuilds(db, source, records);
  for (const [index, { id, state }] of stored.entries()) {
    if (state !== "listed") continue;
    const numbered = at(steps, index).map(({ name, result, log }, number) => ({ number, name, result, log }));
    for (const { number, log } of numbered) {
      if (log) await storeLog(db, id, { stepNumber: number, name: "stdio", text: [log] });
    }
    await storeDetails(db, id, { steps: numbered.map(({ log, ...step }) => step) });
  }
  return stored.map(({ id }) => id);
}

async function createSource(db: Db, { builders }: Fleet): Promise<SourceKey & { branchId: number }> {
  const { id: repositoryId } = await ensureRepositoryWithoutGit(db, "simulated-project");
  const source = await db.source.create({ data: { name: SOURCE_NAME, kind: "upload", repositoryId, branch: "main" } });
  const records = builders.map(({ name, traits, projects }) => ({
    name,
    tags: [...traits, ...projects],
    online: true,
  }));
  await storeBuilders(db, source.id, records);
  return { ...source, branchId: (await ensureBranch(db, repositoryId, source.branch)).id };
}

/** Plays the fleet through the real storage, parser, history and triage. Gives each build by its stored id. */
export async function feed(context: Context, fleet: Fleet, options: FeedOptions): Promise<Map<number, Build>> {
  const { db } = context;
  const source = await createSource(db, fleet);
  const byId = new Map<number, Build>();
  for (let fed = 0; fed < fleet.commits.length;) {
    await appendCommits(db, source.branchId, fleet.commits.slice(fed, (fed += options.commitsPerRound)));
    const roundEnd = fleet.commits[fed]?.time.getTime() ?? Infinity;
    const ended = fleet.builds.slice(byId.size, fleet.builds.findLastIndex(({ end }) => end <= roundEnd) + 1);
    for (const builds of chunk(ended, BUILDS_PER_TRANSACTION)) {
      const ids = await db.$transaction((tx) => storeSimulatedBuilds(tx, source, fleet, builds));
      ids.forEach((id, index) => byId.set(id, at(builds, index)));
    }
    await drainJobs(context);
    await options.afterRound?.(fed);
  }
  return byId;
}
