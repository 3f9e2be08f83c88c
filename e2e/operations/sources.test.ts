import { rm } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, startScenario } from "../faults/scenario";
import { botsheriff, startProduct } from "../support/product";

test("source and sync work with no server, and then through one", async () => {
  const dataDir = await scratchFolder();
  const { master, source, advance } = await startScenario(2);
  const run = (...args: string[]) => botsheriff([...args, "--data", dataDir]);
  advance();

  expect(await run("source", "add", source.url)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--repo"),
  });
  expect((await run("source", "add", source.url, "--repo", source.repository, "--name", "lab")).exitCode).toBe(0);
  const synced = await run("sync", "--json");
  expect([synced.exitCode, synced.stderr]).toEqual([0, ""]);
  expect(JSON.parse(synced.stdout).items).toMatchObject([{ name: "lab", health: "ok", builders: 4 }]);

  const product = await startProduct("serve", { dataDir });
  onTestFinished(() => product.stop());
  master.fault = () => "html";
  expect(await run("sync", "lab")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("HTML instead of JSON"),
  });
  await rm(source.repository, { recursive: true });
  expect((await run("sync")).stderr).toContain("was not fetched");
  expect((await run("source", "list")).stdout).toMatch(/lab +buildbot .* 4 +stale: /);
  expect(await run("source", "remove", "other")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("not found"),
  });
  expect((await run("source", "remove", "lab")).exitCode).toBe(0);
  expect(JSON.parse((await run("source", "list", "--json")).stdout).items).toEqual([]);
});
