import path from "node:path";
import { botsheriff } from "@/e2e/support/product";
import { allowForcing, cancelBisection, getBisection, startBisection } from "@/lib/api/bisections";
import { listSources } from "@/lib/api/sources";
import { expect, test } from "./fixtures";
import { EVEN_LUCK, setLuck } from "./luck";

const NAMES = ["collapsed", "intermittent"];

// A cancelled bisection's result is withdrawn, and local probes leave no builds, so the forced search starts afresh.
for (const name of NAMES) {
  test(`local bisection finds the culprit of ${name}`, async ({ live }) => {
    const { lab, product } = live;
    const [truth, { id, range }] = [await live.played(), await live.incident(name)];
    expect(range.size).toBeGreaterThan(3);
    const TMPDIR = path.join(lab.root, "bisecting");
    await setLuck(TMPDIR, EVEN_LUCK);
    const args = ["bisect", String(id), "--repo", lab.repository, "--yes", "--json", "--data", product.dataDir];
    const { stdout, stderr, exitCode } = await botsheriff(args, { env: { TMPDIR } });
    expect(exitCode, stderr).toBe(0);
    const bisection = JSON.parse(stdout);
    expect(bisection).toMatchObject({ state: "verified", culprit: truth[name].culprit });
    await product.api(cancelBisection, { id: bisection.id });
  });
}

for (const name of NAMES) {
  test(`forced builds find the culprit of ${name}`, async ({ page, live }) => {
    const { api } = live.product;
    const [truth, incident] = [await live.played(), await live.incident(name)];
    await api(allowForcing, { id: (await api(listSources, {})).items[0].id, budget: 40 });
    await page.goto(`/incidents/${incident.id}`);
    const { id } = await api(startBisection, { id: incident.id, mode: "forced" });
    const isForcing = async () => {
      const { state, mode } = await api(getBisection, { id });
      return state === "running" && mode === "forced";
    };
    await expect.poll(isForcing, { timeout: 400_000, intervals: [500] }).toBe(false);

    const bisection = await api(getBisection, { id });
    expect(bisection).toMatchObject({ state: "verified", culprit: truth[name].culprit, error: null });
    expect(bisection.budget.used).toBeGreaterThan(0);
    await expect(page.locator("#suspects li").first()).toContainText(/verified/i);
    expect((await live.incident(name)).suspects[0]).toMatchObject({
      commit: { sha: truth[name].culprit },
      mark: "verified",
    });
  });
}
