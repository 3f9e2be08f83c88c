import { once } from "es-toolkit";
import { expect, watchedTest } from "@/e2e/pages/fixtures";
import { startProduct, type Product } from "@/e2e/support/product";
import { addSource, listSources, syncSource } from "@/lib/api/sources";
import { getWork } from "@/lib/api/system";
import { startLab, type Lab } from "./lab";
import { incidentOf, readIncidents, type ShownIncident } from "./story/compare";
import type { BreakName, Truth } from "./story/story";

/** The lab and the built product that watches it. */
export interface Live {
  lab: Lab;
  product: Product;
  /** Plays the story unless that was done, and waits until the product has taken all of it in. */
  played: () => Promise<Truth>;
  /** As the product shows it now. */
  incident: (name: BreakName) => Promise<ShownIncident>;
}

async function playTo({ api }: Product, lab: Lab): Promise<Truth> {
  const [known] = (await api(listSources, {})).items;
  const { id } = known ?? (await api(addSource, { url: lab.url, repository: lab.repository }));
  const truth = await lab.play();
  await api(syncSource, { id });
  await expect.poll(async () => (await api(getWork, {})).items, { timeout: 120_000 }).toEqual([]);
  return truth;
}

/** The files share one run of the lab, and are numbered because the later ones force builds and land a revert. */
export const test = watchedTest.extend<object, { live: Live }>({
  live: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const lab = await startLab();
      try {
        const env = { BOTSHERIFF_FORCE_USER: lab.user, BOTSHERIFF_FORCE_PASSWORD: lab.password };
        const product = await startProduct("serve", { env });
        const played = once(() => playTo(product, lab));
        async function incident(name: BreakName): Promise<ShownIncident> {
          const truth = await played();
          return incidentOf(await readIncidents(product.api), truth, name);
        }
        await use({ lab, product, played, incident });
        await product.stop();
      } finally {
        await lab.stop();
      }
    },
    { scope: "worker", timeout: 300_000 },
  ],
  baseURL: ({ live }, use) => use(live.product.url),
});

export { expect };
