import { z } from "zod";
import type { BuilderRecord, KnownBuild, Listing, SaveLog, SourceAdapter, SourceClient } from "../adapter";
import { peek } from "../saved-text";
import { unlessMissing } from "../source-error";
import { asLitBlock, failedJunitTest, litSummary } from "../test-report";
import { readPage } from "./address";
import { buildRecord } from "./records";
import { jobPath, listBuilds, listJobs, readTestReport, type Job } from "./rest";

const DAY_MS = 24 * 3_600_000;

const cursorSchema = z.object({
  /** When the source was first polled. What had ended by then is backfill. */
  addedAt: z.number(),
  /** The start of the backfill window. */
  since: z.number(),
  /** When each job's newest listed build began; 0 if it has none. Numbers start again when a job is made anew. */
  newest: z.record(z.string(), z.number()),
});
type Cursor = z.infer<typeof cursorSchema>;

function firstCursor(jobs: Job[], backfillDays: number): Cursor {
  const newest = Math.max(0, ...jobs.map(({ lastBuild }) => lastBuild?.timestamp ?? 0));
  return { addedAt: Date.now(), since: newest - backfillDays * DAY_MS, newest: {} };
}

function hasNews({ name, lastBuild }: Job, cursor: Cursor, running: KnownBuild[]): boolean {
  if ((lastBuild?.timestamp ?? 0) !== cursor.newest[name]) return true;
  return running.some(({ number }) => number !== lastBuild?.number || !lastBuild.building);
}

function builderRecords(jobs: Job[], gone: string[]): BuilderRecord[] {
  const present = jobs.map(({ name, path, buildable }) => ({
    name,
    externalId: path,
    tags: name.split("/").slice(0, -1),
    retired: buildable === false,
  }));
  return [...present, ...gone.map((name) => ({ name, retired: true }))];
}

async function* poll(
  client: SourceClient,
  state: { cursor: unknown; running: KnownBuild[] },
): AsyncIterable<Listing<Cursor>> {
  const jobs = await listJobs(client.http);
  const names = new Set(jobs.map(({ name }) => name));
  const known = cursorSchema.nullable().parse(state.cursor) ?? firstCursor(jobs, client.options.backfillDays);
  const gone = Object.keys(known.newest).filter((name) => !names.has(name));
  let cursor = {
    ...known,
    newest: Object.fromEntries(Object.entries(known.newest).filter(([name]) => names.has(name))),
  };
  const orphans = state.running.filter(({ builder }) => !names.has(builder));
  yield { cursor, builders: builderRecords(jobs, gone), vanished: orphans.map(({ externalId }) => externalId) };

  for (const [index, job] of jobs.entries()) {
    const running = state.running.filter(({ builder }) => builder === job.name);
    if (!hasNews(job, cursor, running)) continue;
    const isBackfill = !Object.hasOwn(cursor.newest, job.name);
    const since = Math.min(
      cursor.newest[job.name] || cursor.since,
      ...running.map(({ startedAt }) => startedAt.getTime()),
    );
    const listed = job.lastBuild ? await listBuilds(client.http, job, since) : [];
    const builds = listed.map((build) => buildRecord(client, job, build));
    const lost = running.filter(
      ({ number, startedAt }) =>
        !listed.some((build) => build.number === number && build.timestamp === startedAt.getTime()),
    );
    cursor = { ...cursor, newest: { ...cursor.newest, [job.name]: listed[0]?.timestamp ?? 0 } };
    yield {
      cursor,
      builds: builds.map((build) => ({
        ...build,
        backfilled: (build.finishedAt?.getTime() ?? Infinity) < cursor.addedAt,
      })),
      vanished: lost.map(({ externalId }) => externalId),
      progress: isBackfill ? index / jobs.length : undefined,
    };
  }
  yield { cursor, progress: 1 };
}

/** Jenkins has no steps that every kind of job shares, so a build is one step with its console and its test report. */
async function saveLogs({ http }: SourceClient, { externalId: path }: KnownBuild, saveLog: SaveLog): Promise<void> {
  const [, text = null] = (await unlessMissing(peek(http.stream(`${path}consoleText`)))) ?? [];
  await saveLog({ stepNumber: 0, name: "console", text });
  const { total, failed } = await readTestReport(http, path);
  if (!failed.length) return;
  // Only an unstable build is known to have run all its tests. For others, the console has to show it.
  const { result } = await http.json(`${path}api/json`, z.object({ result: z.string().nullable() }), {
    tree: "result",
  });
  const blocks = failed.map((test) => asLitBlock(failedJunitTest(test)));
  await saveLog({
    stepNumber: 0,
    name: "test report",
    text: [...blocks, result === "UNSTABLE" ? litSummary(total) : ""],
  });
}

export const jenkinsAdapter: SourceAdapter<Cursor> = {
  rootOf(page) {
    const { root, names } = readPage(page);
    return new URL(`${root}/${jobPath(names)}`, page.origin);
  },
  check: async ({ http }) => ({ builders: (await listJobs(http)).length }),
  poll,
  async read(client, build, saveLog) {
    await saveLogs(client, build, saveLog);
    const { result, startedAt, finishedAt } = build;
    return { steps: [{ number: 0, name: "build", result, startedAt, finishedAt }] };
  },
};
