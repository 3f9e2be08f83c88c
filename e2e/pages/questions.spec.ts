import { BREAKS, FLAKY_TEST, truthOf } from "@/e2e/lab/story/story";
import { BUILDERS } from "@/e2e/lab/story/types";
import { listBots } from "@/lib/api/bots";
import { getBuild } from "@/lib/api/builds";
import { urlOf } from "@/lib/api/client";
import { listCommits } from "@/lib/api/commits";
import { downloadLog } from "@/lib/api/logs";
import { COMPILE_ERROR } from "@/lib/testing/master/logs";
import { expect, test } from "./fixtures";
import { expectSound, openTab, region } from "./walk";

let commits, truth;
const commitOf = (hash) => commits.find(({ sha }) => sha === hash);

test.beforeAll(async ({ demo }) => {
  commits = (await demo.api(listCommits, { limit: 100 })).items.toReversed();
  truth = truthOf(commits.map(({ sha }) => sha));
});

test.beforeEach(({ page }) => page.goto("/"));

async function check(page, label, revision) {
  await page.getByRole("textbox", { name: label, exact: true }).fill(revision);
  await page.keyboard.press("Enter");
}

test("a patch author learns whether they broke it", async ({ page, expectedErrors }) => {
  const culprit = commitOf(truth.miscompile.culprit);
  await openTab(page, "Commits");
  await check(page, "Commit", `#${culprit.pullRequest}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(culprit.subject);
  await expect(region(page, "Incidents that suspect it")).toContainText("expected string not found");
  await expect(region(page, "New failures")).toContainText(BUILDERS.release);
  await expect(region(page, "Chain")).toContainText("Follow-up");
  await expectSound(page);

  await page.getByRole("link", { name: culprit.authorName }).first().click();
  const mine = region(page, /Commits by/).getByRole("listitem");
  await expect(mine.filter({ hasText: culprit.subject })).toContainText("Suspect in incident");
  await expect(mine.filter({ hasNotText: culprit.authorName })).toHaveCount(0);
  await expectSound(page);

  await check(page, "Commit", commits.at(-1).sha.slice(0, 8));
  await expect(region(page, "Failed before it too")).toContainText(BUILDERS.release);
  await expect(region(page, "Incidents that suspect it")).toHaveCount(0);

  expectedErrors.push(/status of 404/);
  await page.goto("/commits/D99999");
  await expect(page.getByRole("main")).toContainText('No commit "D99999"');
});

test("a bot owner learns whether it is their machine", async ({ page }) => {
  await openTab(page, "Bots");
  await expect(region(page, "Red").getByRole("listitem")).toHaveCount(4);
  await expectSound(page);

  await page.getByLabel("Filter by tag").selectOption("sanitizer");
  await expect(page).toHaveURL(/tag=sanitizer/);
  await page.reload();
  await expect(region(page, "Red").getByRole("listitem")).toHaveText([new RegExp(BUILDERS.sanitizer)]);

  await page.goto("/bots?q=linux-asserts");
  await expect(region(page, "Red").getByRole("listitem")).toHaveCount(1);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(BUILDERS.asserts);
  await expect(region(page, "Open incidents")).toContainText("signed-div.toy");
  await expect(page.getByRole("img", { name: /^Green share by day.* of \d+ green/ })).toBeVisible();
  await expect(page.getByRole("table", { name: "Workers" })).toContainText("connected");
  await expectSound(page);

  await region(page, "Builds")
    .getByRole("link", { name: /interrupted/ })
    .click();
  await expect(region(page, "Failure")).toContainText("Infrastructure");
  await expect(region(page, "Failure")).toContainText("Nobody is blamed");
});

test("an integrator learns what in their pinned commit was reverted later", async ({ page }) => {
  const reverted = commitOf(truth.assertion.culprit);
  await openTab(page, "Reverts");
  await check(page, "Pinned commit", reverted.sha);
  const rows = region(page, "In it, and reverted later").getByRole("listitem");
  await expect(rows).toHaveText([/Relanded/]);
  await expect(rows).toContainText(reverted.subject);
  await expect(rows.getByRole("link", { name: truth.assertion.ending.by.slice(0, 10) })).toBeVisible();
  await expectSound(page);

  await check(page, "Pinned commit", commits[0].sha);
  await expect(page.getByText("Nothing in it is known to have been reverted later")).toBeVisible();
});

test("search leads to a test's history and to a build, whose range marks reverts", async ({ page }) => {
  await openTab(page, "Search");
  const box = page.getByRole("searchbox");
  await box.fill("operand index out of range");
  await expect(region(page, "Failures")).toContainText(/incident \d+/);
  await box.fill("CSE");
  await expect(region(page, "Commits")).toContainText(commitOf(truth.assertion.culprit).subject);
  await expectSound(page);

  await region(page, "Tests").getByRole("link", { name: BREAKS.assertion.tests[0] }).click();
  const bots = region(page, "Bots where it has failed").getByRole("listitem").filter({ hasText: "toy-" });
  await expect(bots).toHaveCount(BREAKS.assertion.builders.length);
  await expect(region(page, "Incidents")).toContainText("Reverted");
  await expectSound(page);

  const bot = bots.filter({ hasText: BUILDERS.asserts });
  await expect(bot.getByRole("img", { name: /may not have run/ }).first()).toBeVisible();
  await bot
    .getByRole("link", { name: /: failed/ })
    .last()
    .click();
  await expect(region(page, "Failure")).toContainText("operand index out of range");
  await expect(region(page, "Range")).toContainText("Relanded");
  await expectSound(page);
});

test("the flakiest tests hold the flake and no regression", async ({ page }) => {
  await openTab(page, "Tests");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([new RegExp(FLAKY_TEST)]);
  await expectSound(page);
});

test("a pasted log, a build's URL and a dropped file are diagnosed", async ({ page, demo }) => {
  const bot = (await demo.api(listBots, {})).items.find(({ name }) => name === BUILDERS.release);
  const build = await demo.api(getBuild, { id: bot.latest.id });
  const [{ logId, incidentId }] = build.failures;
  const log = await (await fetch(demo.url + urlOf(downloadLog, { id: logId }))).text();
  const diagnosis = region(page, "Diagnosis");
  async function paste(text) {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.getByRole("textbox", { name: /Log, mail/ }).press("ControlOrMeta+v");
  }

  await openTab(page, "Paste");
  await paste(log.replace(/^/gm, "> "));
  await expect(diagnosis).toContainText(`Already known: incident ${incidentId}`);
  await expectSound(page);

  await paste(build.url);
  await expect(region(page, "Builds that it links to")).toContainText(`${bot.name} #${build.number}`);

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "build.log"));
    return transfer;
  }, COMPILE_ERROR);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(diagnosis).toContainText("use of undeclared identifier 'Width'");
  await expect(diagnosis).toContainText("No incident has this cause");

  await paste("All is well.");
  await expect(page.getByText("No failure found in 1 line")).toBeVisible();
});
