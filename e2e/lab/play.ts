import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { BUILDER_KEYS, USER, type Fleet } from "./fleet";
import { EVEN_LUCK, setLuck } from "./luck";
import { list, signIn, until } from "./master";
import type { StoryCommit, StoryRepository } from "./story/repository";
import { PUSHES } from "./story/story";
import { BUILDERS, type BuilderKey, type Push } from "./story/types";

const COLLAPSING: BuilderKey[] = ["asserts", "sanitizer"];
const buildSchema = z.object({
  buildid: z.number(),
  complete: z.boolean(),
  properties: z.object({ revision: z.tuple([z.string().nullable(), z.string()]).optional() }),
});

/** Lands the story's pushes, each once the bots have built the one before, so that every run has the same builds. */
export async function play(
  fleet: Fleet,
  repository: StoryRepository,
  signal: AbortSignal,
  onCommit?: (commit: StoryCommit) => void,
): Promise<void> {
  const control = await signIn(fleet.url, USER, fleet.password);
  const fileOf = (key: BuilderKey, name: string): string => path.join(fleet.tempOf(key), name);
  const waitUntil = (what: string, holds: () => boolean | Promise<boolean>) => until(what, holds, signal);
  const forWorkers = (method: string) => Promise.all(COLLAPSING.map((key) => control(`workers/${key}-worker`, method)));
  const builders = await list(fleet.url, "builders");

  async function openRequests(key: BuilderKey): Promise<number> {
    const id = Number(builders.find(({ name }) => name === BUILDERS[key])?.builderid);
    return (await list(fleet.url, `builders/${id}/buildrequests?complete=false`)).length;
  }

  async function newestBuild(key: BuilderKey) {
    const [build] = await list(fleet.url, `builders/${BUILDERS[key]}/builds?order=-number&limit=1&property=revision`);
    return buildSchema.optional().parse(build);
  }

  async function waitUntilIdle(keys: BuilderKey[]): Promise<void> {
    for (const key of keys) {
      await waitUntil(`${key} is idle`, async () => (await openRequests(key)) === 0);
    }
  }

  /** The workers pause while the master takes in the commits, so that their requests collapse. */
  async function land(push: Push): Promise<string> {
    await forWorkers("pause");
    const count = async () => (await list(fleet.url, "buildrequests?field=buildrequestid")).length;
    const expected = (await count()) + push.changes.length * BUILDER_KEYS.length;
    const tip = await repository.push(push.changes);
    await waitUntil("the master has the push", async () => (await count()) >= expected);
    for (const key of COLLAPSING) {
      await waitUntil("the requests have collapsed", async () => (await openRequests(key)) === 1);
    }
    await forWorkers("unpause");
    return tip;
  }

  async function loseWorker(key: BuilderKey): Promise<void> {
    await waitUntil(`${key} compiles`, () => existsSync(fileOf(key, "stalled")));
    await fleet.killWorker(key);
    await rm(fileOf(key, "stall"));
    fleet.startWorker(key);
  }

  async function advanceSlowBuilder(tip: string): Promise<void> {
    const isAtTip = async () => (await newestBuild("slow"))?.properties.revision?.[0] === tip;
    if (repository.commits.length > 2) await writeFile(fileOf("slow", "go"), "");
    await waitUntil("the slow builder has started on the tip", isAtTip);
  }

  await writeFile(fileOf("slow", "hold"), "");
  for (const push of PUSHES) {
    for (const key of BUILDER_KEYS) {
      const machineBusy = push.busy && key === "release" ? "1000" : "0";
      await setLuck(fleet.tempOf(key), { hashSeed: push.unlucky?.includes(key) ? "1" : "0", machineBusy });
    }
    if (push.loseWorker) await writeFile(fileOf(push.loseWorker, "stall"), "");
    const tip = await land(push);
    for (const commit of repository.commits.slice(-push.changes.length)) onCommit?.(commit);
    if (push.loseWorker) await loseWorker(push.loseWorker);
    if (push.slow) await advanceSlowBuilder(tip);
    await waitUntilIdle([...COLLAPSING, "release"]);
    if (push.busy === "then rebuilt") {
      await control(`builds/${(await newestBuild("release"))?.buildid}`, "rebuild");
      await waitUntilIdle(["release"]);
    }
  }
  await rm(fileOf("slow", "hold"));
  await waitUntilIdle(["slow"]);
  for (const key of BUILDER_KEYS) await setLuck(fleet.tempOf(key), EVEN_LUCK);
}
