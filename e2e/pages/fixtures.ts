import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { startProduct, type Product } from "@/e2e/support/product";
import { addSource, listSources } from "@/lib/api/sources";
import { getWork } from "@/lib/api/system";
import { startAwkwardMaster } from "./awkward-master";
import { startFilingDemo, type FilingDemo } from "./filing-demo";

interface TestFixtures {
  /** Console errors that a test provokes on purpose, such as the browser's report of a 404. */
  expectedErrors: RegExp[];
}

interface RunFixtures {
  /** One for the whole run: a test that changes it must undo the change. */
  demo: FilingDemo;
}

const PATIENTLY = { timeout: 150_000, intervals: [250] };

async function untilIdle({ api }: Product): Promise<void> {
  await expect.poll(async () => (await api(listSources, {})).items[0]?.health, PATIENTLY).toBe("ok");
  await expect.poll(async () => (await api(getWork, {})).items, PATIENTLY).toEqual([]);
}

/** For tests that start a product of their own. Any console error or uncaught exception fails the test. */
export const watchedTest = base.extend<TestFixtures>({
  expectedErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      const expected: RegExp[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
      });
      context.on("weberror", (failure) => errors.push(String(failure.error().stack)));
      await context.grantPermissions(["clipboard-read", "clipboard-write"]);
      await use(expected);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** As `watchedTest`, with `page.goto("/")` leading to the demo. */
export const test = watchedTest.extend<object, RunFixtures>({
  demo: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const demo = await startFilingDemo();
      await untilIdle(demo);
      await use(demo);
      await demo.stop();
    },
    { scope: "worker", timeout: 240_000 },
  ],
  baseURL: ({ demo }, use) => use(demo.url),
});

type Awkward = Product & { master: Awaited<ReturnType<typeof startAwkwardMaster>> };

/** As `watchedTest`, with `page.goto("/")` leading to one product that follows the awkward master. */
export const awkwardTest = watchedTest.extend<object, { awkward: Awkward }>({
  awkward: [
    // eslint-disable-next-line no-empty-pattern -- as above
    async ({}, use) => {
      const [product, master] = await Promise.all([startProduct("serve"), startAwkwardMaster()]);
      await product.api(addSource, { url: master.url, repository: master.repository, pollSeconds: 1 });
      await untilIdle(product);
      await use({ ...product, master });
      await product.stop();
      await master.close();
    },
    { scope: "worker", timeout: 240_000 },
  ],
  baseURL: ({ awkward }, use) => use(awkward.url),
});

export { expect };

/** Waits until nothing on the page says that it is loading. */
export async function settled(page: Page): Promise<void> {
  await expect(page.locator("main")).toBeVisible();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
}

/** axe finds nothing serious on the page as it stands, in light and in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    // The themes differ only in colour.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

/** Nothing makes the page itself scroll sideways on a phone. */
export async function expectFitsPhone(page: Page): Promise<void> {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  await settled(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(390);
  if (before) await page.setViewportSize(before);
}

export const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
