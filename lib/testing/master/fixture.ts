import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import type { InputOf } from "@/lib/api/client";
import { addSource, listSources, syncSource, type Source } from "@/lib/api/sources";
import { addCommit, createBareRepository } from "@/lib/demo/history";
import { found } from "@/lib/errors";
import { drainJobs } from "@/lib/jobs/drain";
import { ingestJobs } from "@/lib/jobs/ingest";
import { instancePerTest, type TestInstance } from "../instance";
import { MasterModel } from "./model";
import { startFakeMaster, type FakeMaster } from "./server";

export interface History {
  repository: string;
  /** Oldest first. */
  commits: string[];
  remove: () => Promise<void>;
}

/** A bare repository in which each commit changes one of a few files. */
export async function createHistory(length: number): Promise<History> {
  const root = await mkdtemp(path.join(tmpdir(), "botsheriff-history-"));
  const repository = path.join(root, "project.git");
  await createBareRepository(repository);
  const commits: string[] = [];
  for (let index = 0; index < length; index++) {
    const files = { [`lib/Part${index % 5}.cpp`]: `int version = ${index};\n` };
    const commit = { author: "author-1 <author-1@example.com>", time: new MasterModel().now + index, files };
    commits.push(await addCommit(repository, "main", commits.at(-1), { ...commit, message: `Change ${index}` }));
  }
  return { repository, commits, remove: () => rm(root, { recursive: true, force: true }) };
}

export interface MasterFixture extends History {
  instance: TestInstance;
  model: MasterModel;
  master: FakeMaster;
  /** Adds the master as a source, and syncs it. */
  watch: (options?: Partial<InputOf<typeof addSource>>) => Promise<Source>;
  sync: () => Promise<Source>;
}

/** An empty master and an empty instance for each test. A sync runs only the ingest jobs, unless `allJobs`. */
export function masterPerTest({ allJobs = false } = {}): MasterFixture {
  const instance = instancePerTest();
  const jobs = allJobs ? undefined : ingestJobs.filter((job) => !job.standing);
  const source = async (): Promise<Source> => found((await instance.api(listSources, {})).items[0], "The source");
  const work = (): Promise<Source> => drainJobs(instance, jobs).then(source);
  const fixture = {
    instance,
    watch: (options) =>
      instance.api(addSource, { url: fixture.master.url, repository: fixture.repository, ...options }).then(work),
    sync: async () => instance.api(syncSource, await source().then(({ id }) => ({ id }))).then(work),
  } as MasterFixture;
  beforeAll(async () => void Object.assign(fixture, await createHistory(8)));
  beforeEach(async () => {
    fixture.model = new MasterModel();
    fixture.master = await startFakeMaster(fixture.model);
  });
  afterEach(() => fixture.master.close());
  afterAll(() => fixture.remove());
  return fixture;
}
