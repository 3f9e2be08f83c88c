import { uniq } from "es-toolkit";
import type { Repository } from "@/lib/db/generated/client";
import { UserError } from "@/lib/errors";
import { Mirror } from "@/lib/git/mirror";
import type { Job, JobContext } from "../job";
import { importBranch, type ImportContext } from "./import-branch";

const PAUSE_MS = { checkout: 15_000, remote: 60_000, firstRetry: 5000, longestRetry: 600_000 };

const REPORT_EVERY_MS = 1000;

/** One branch's trouble does not hold up the others. */
async function importBranches(context: ImportContext, repositoryId: number) {
  const { db, mirror } = context;
  const sources = await db.source.findMany({ where: { repositoryId }, select: { branch: true } });
  const outcomes = new Set<string>();
  const problems: string[] = [];
  for (const branch of await db.branch.findMany({ where: { repositoryId }, orderBy: { id: "asc" } })) {
    const isWatched = sources.some((source) => source.branch === branch.name);
    const outcome = await importBranch(context, branch).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      if (isWatched || error.code !== "invalid") problems.push(error.message);
      return "failed";
    });
    // Bots also build branches that the repository never had, such as those of pull requests.
    if (outcome === "absent" && isWatched) problems.push(`The repository has no branch "${branch.name}".`);
    outcomes.add(outcome);
  }
  problems.push(...mirror.problems);
  const unfinished = outcomes.has("unfinished");
  return { problems, unfinished, failed: problems.length > 0 && !outcomes.has("done") && !unfinished };
}

async function fetchRepository(context: JobContext, repository: Repository): Promise<void> {
  const { db, dataDir, signal } = context;
  const { id, location, failedFetches } = repository;
  const startedAt = new Date();
  let reported: Promise<unknown> = Promise.resolve();
  const write = (progress: string): void => {
    reported = reported.then(() => db.repository.updateMany({ where: { id }, data: { progress } })).catch(() => null);
  };
  // A routine fetch is over before it has said anything.
  let quietUntil = Date.now() + REPORT_EVERY_MS;
  const report = (progress: string): void => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + REPORT_EVERY_MS;
    write(progress);
  };
  if (!repository.fetchedAt) write("Asking for the branch");

  const mirror = new Mirror(dataDir, location, { signal, onProgress: report });
  await mirror.clearLeftovers();
  const { problems, failed, unfinished } = await importBranches({ ...context, mirror, report }, id).finally(
    () => reported,
  );

  const retry = Math.min(PAUSE_MS.firstRetry * 2 ** failedFetches, PAUSE_MS.longestRetry);
  const pause = failed ? retry : mirror.followsRemote ? PAUSE_MS.remote : PAUSE_MS.checkout;
  await db.repository.updateMany({
    where: { id, location },
    data: {
      progress: null,
      error: uniq(problems).slice(0, 3).join("\n") || null,
      ...(failed ? { failedFetches: failedFetches + 1 } : { failedFetches: 0, fetchedAt: startedAt }),
    },
  });
  if (unfinished) return;
  // A fetch that was asked for meanwhile has changed the time, and stays due.
  await db.repository.updateMany({
    where: { id, nextFetchAt: repository.nextFetchAt },
    data: { nextFetchAt: new Date(Date.now() + pause) },
  });
}

/** All that needs git. It may take an hour the first time, so placing builds is another job. */
export const fetchJob: Job = {
  name: "fetch",
  concurrency: 2,
  async due({ db }) {
    const due = await db.repository.findMany({ where: { nextFetchAt: { lte: new Date() } }, select: { id: true } });
    return due.map(({ id }) => id);
  },
  async run(context, id) {
    const repository = await context.db.repository.findUnique({ where: { id } });
    if (repository?.nextFetchAt) await fetchRepository(context, repository);
  },
};
