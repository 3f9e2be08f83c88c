import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createFleet, USER } from "./fleet";
import { until } from "./master";
import { requirePackages } from "./packages";
import { play } from "./play";
import { createStoryRepository, type StoryCommit } from "./story/repository";
import { truthOf, type Truth } from "./story/story";

export interface Lab {
  /** The master's. */
  url: string;
  /** The login that may force builds. */
  user: string;
  password: string;
  root: string;
  /** The path of the bare repository that the master polls. */
  repository: string;
  commits: StoryCommit[];
  /** Plays the story, once. The master and workers go on afterwards. */
  play: (onCommit?: (commit: StoryCommit) => void) => Promise<Truth>;
  /** Also removes the lab's folder. */
  stop: () => Promise<void>;
}

/** A real Buildbot master and four workers on loopback, in a temporary folder, with nothing built yet. */
export async function startLab(aborter = new AbortController()): Promise<Lab> {
  requirePackages();
  const root = await realpath(await mkdtemp(path.join(tmpdir(), "botsheriff-lab-")));
  const repository = path.join(root, "toy-project.git");
  const story = await createStoryRepository(repository);
  const fleet = await createFleet(root, repository, aborter);

  async function stop(): Promise<void> {
    aborter.abort();
    await fleet.stop();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }

  // Commits from before the first poll would start no builds.
  const hasPolled = async () =>
    (await readFile(path.join(root, "master/gitpoller-work/FETCH_HEAD"), "utf8").catch(() => "")) !== "";
  try {
    await fleet.start();
    await until("the master has polled", hasPolled, aborter.signal);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url: fleet.url,
    user: USER,
    password: fleet.password,
    root,
    repository,
    commits: story.commits,
    stop,
    async play(onCommit) {
      await play(fleet, story, aborter.signal, onCommit);
      return truthOf(story.commits.map(({ sha }) => sha));
    },
  };
}
