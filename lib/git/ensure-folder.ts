import { setTimeout as sleep } from "node:timers/promises";
import { repositoryFolder } from "./folder";
import { Mirror } from "./mirror";
import { resolveCommits } from "./revisions";

const PATIENCE_MS = 20_000;
const MOST_DEEPENINGS = 5;
const running = new Map<string, Promise<unknown>>();

/**
 * The repository's folder on this machine, holding these commits of a branch and their parents. A server whose workers
 * are elsewhere has to fetch for itself; if that takes long it goes on in the background, and the answer is null.
 */
export async function folderHolding(
  dataDir: string,
  location: string,
  branch: string,
  shas: string[],
): Promise<string | null> {
  const complete = async (): Promise<string | null> => {
    const folder = repositoryFolder(dataDir, { location });
    const wanted = [...new Set(shas.map((sha) => `${sha}^`))];
    return folder && (await resolveCommits(folder, wanted)).size === wanted.length ? folder : null;
  };
  const catchUp = async (): Promise<void> => {
    const mirror = new Mirror(dataDir, location);
    if (!(await mirror.update(branch, shas))) return;
    for (let round = 0; round < MOST_DEEPENINGS && !(await complete()); round++)
      await mirror.deepen(branch, 1000 * 2 ** round);
  };

  const ready = await complete();
  if (ready) return ready;
  const key = `${dataDir} ${location}`;
  const fetching = running.get(key) ?? catchUp().finally(() => running.delete(key));
  running.set(key, fetching);
  await Promise.race([fetching, sleep(PATIENCE_MS, undefined, { ref: false })]);
  return complete();
}
