import { setTimeout as sleep } from "node:timers/promises";
import { listIncidents } from "@/lib/api/incidents";
import { expect, test } from "./fixtures";
import { readIncidents, shownAndTrue } from "./story/compare";
import { FLAKY_TEST } from "./story/story";
import { BUILDERS } from "./story/types";

const subjectOf = (lab, sha) => lab.commits.find((commit) => commit.sha === sha).message.split("\n")[0];
const rowsOf = (page) => page.getByRole("table", { name: "Incidents" }).locator("tbody tr");

test("a newcomer watches the master, and the pages follow it without a reload", async ({ page, context, live }) => {
  const { lab, product } = live;
  await page.goto("/");
  await page.getByLabel("URL").fill(lab.url);
  await page.getByLabel("Git repository").fill(lab.repository);
  await page.getByRole("button", { name: "Check and watch" }).click();
  await expect(page.getByRole("button", { name: /Check/ })).toHaveCount(0);
  const bots = await context.newPage();
  await bots.goto("/bots");
  await expect(bots.getByRole("link", { name: BUILDERS.release })).toBeVisible();
  let loads = 0;
  for (const open of [page, bots]) open.on("load", () => loads++);

  const toRevert = new Set();
  let truth;
  for (const playing = live.played(); !truth; truth = await Promise.race([playing, sleep(500)])) {
    const { items } = await product.api(listIncidents, { nextStep: "revert-now" });
    for (const { topSuspect } of items) toRevert.add(topSuspect?.commit.sha);
  }

  const open = Object.values(truth).filter(({ ending }) => !ending);
  await page.bringToFront();
  await expect(rowsOf(page)).toHaveCount(open.length);
  for (const { tests, culprit } of open) {
    await expect(rowsOf(page).filter({ hasText: tests[0] })).toContainText(subjectOf(lab, culprit));
  }
  await bots.bringToFront();
  await expect(bots.locator("[data-row]").filter({ hasText: BUILDERS.release })).toContainText(
    truth.miscompile.tests[0],
  );
  expect(loads).toBe(0);
  const culprits = Object.values(truth).map(({ culprit }) => culprit);
  expect(culprits, "at no time was an innocent commit to be reverted").toEqual(expect.arrayContaining([...toRevert]));
});

test("each break is one incident with its culprit first; the flake and the lost worker blame nobody", async ({
  page,
  live,
}) => {
  const truth = await live.played();
  const compared = shownAndTrue(await readIncidents(live.product.api), truth);
  expect(compared.shown).toEqual(compared.true);

  for (const [name, { culprit }] of Object.entries(truth)) {
    await page.goto(`/incidents/${(await live.incident(name)).id}`);
    await expect(page.locator("#suspects li").first()).toContainText(culprit.slice(0, 7));
  }
  await page.goto("/?tab=flaky");
  await expect(rowsOf(page)).toContainText([new RegExp(`${FLAKY_TEST}.*Nobody is blamed`)]);
  await page.goto("/?tab=infrastructure");
  await expect(rowsOf(page)).toContainText([new RegExp(`${BUILDERS.asserts}.*Nobody is blamed`)]);
});

test("a red build shows its failure, frames, reverted commit, reproduction and log", async ({ page, live }) => {
  const { assertion } = await live.played();
  const { bots } = await live.incident("assertion");
  await page.goto(`/builds/${bots.find(({ builder }) => builder.name === BUILDERS.asserts).firstFailure.id}`);
  const main = page.getByRole("main");
  await expect(main).toContainText("operand index out of range");
  await expect(main).toContainText("computeSameValue");
  await expect(main.getByRole("listitem").filter({ hasText: subjectOf(live.lab, assertion.culprit) })).toContainText(
    /reverted|relanded/i,
  );
  await expect(main).toContainText("-DTOY_ENABLE_ASSERTIONS=ON");
  await main.locator('a[href^="/logs/"][href*="#L"]').first().click();
  await expect(page).toHaveURL(/\/logs\//);
  await expect(page.getByText("operand index out of range").last()).toBeInViewport();
});
