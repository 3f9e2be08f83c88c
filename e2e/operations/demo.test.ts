import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startProduct } from "@/e2e/support/product";
import { createApi } from "@/lib/api/client";
import { getDemo, openDemo } from "@/lib/api/demo";
import { listSources } from "@/lib/api/sources";

it("opens one demo beside a server, on data of its own, and ends it with that server", async () => {
  const dataDir = await mkdtemp(path.join(tmpdir(), "botsheriff-demo-"));
  const server = await startProduct("serve", { dataDir });
  onTestFinished(async () => {
    await server.stop();
    await rm(dataDir, { recursive: true, maxRetries: 10 });
  });
  const [{ url }, twice] = await Promise.all([server.api(openDemo, {}), server.api(openDemo, {})]);
  expect([twice, await server.api(openDemo, {})]).toEqual([{ url }, { url }]);

  const demo = createApi((route, init) => fetch(url + route, init));
  expect([await server.api(getDemo, {}), await demo(getDemo, {})]).toEqual([{ isDemo: false }, { isDemo: true }]);
  expect((await demo(listSources, {})).items).toMatchObject([{ health: "ok", builders: 4 }]);
  expect((await server.api(listSources, {})).items).toEqual([]);

  await server.stop("SIGKILL");
  await expect.poll(() => demo(getDemo, {}).catch(() => "gone"), { timeout: 60_000 }).toBe("gone");
});
