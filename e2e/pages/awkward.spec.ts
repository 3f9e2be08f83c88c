import { readFile } from "node:fs/promises";
import { listBots } from "@/lib/api/bots";
import { getBuild } from "@/lib/api/builds";
import { getLog } from "@/lib/api/logs";
import { failingTests } from "@/lib/testing/master/model";
import { LONG_LOG, MANY_TESTS, MARKUP, MARKUP_TEST } from "./awkward-master";
import { awkwardTest as test, clipboardOf, expect, expectFitsPhone } from "./fixtures";
import { expectSound, region } from "./walk";

async function latestBuildOf(awkward, name) {
  const bot = (await awkward.api(listBots, {})).items.find((each) => each.name.startsWith(name));
  return awkward.api(getBuild, { id: bot.latest.id });
}

test("the viewer opens at the failure of a very long log, and reaches every line", async ({ page, awkward }) => {
  const [failure] = (await latestBuildOf(awkward, "long-log")).failures;
  const { lineCount } = await awkward.api(getLog, { id: failure.logId });
  const lines = page.getByRole("group", { name: "Log lines" });
  const line = (number) => lines.locator(`[data-line="${number}"]`);

  await page.goto(`/logs/${failure.logId}`);
  await expect(lines.getByText("Assertion `Width > 0' failed.")).toBeInViewport();
  await expect(lines.getByText("coloured")).toHaveCSS("font-weight", "700");
  await expect(lines).not.toContainText("[1;35m");
  await expectSound(page);

  const top = async () => (await line(failure.log.cause).boundingBox()).y;
  const before = await top();
  await lines.hover();
  await page.mouse.wheel(0, 90);
  await expect.poll(top).toBe(before - 90);

  await lines.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(line(lineCount)).toBeInViewport();
  await lines.evaluate((element) => element.scrollTo(0, 0));
  await expect(line(1)).toBeInViewport();

  await page.keyboard.press("/");
  await page.keyboard.type("needle");
  await expect(page.getByRole("search")).toContainText(/2 matches(?! so far)/);
  for (const at of LONG_LOG.needlesAt.toReversed()) {
    await page.keyboard.press("Enter");
    await expect(lines.getByText(`Needle ${at}`, { exact: true })).toBeInViewport();
  }

  await page.getByLabel("Go to line").fill("1,234,567");
  await page.keyboard.press("Enter");
  await line(1_234_570)
    .getByRole("link")
    .click({ modifiers: ["Shift"] });
  await page.getByRole("button", { name: "Copy the link" }).click();
  const link = await clipboardOf(page);
  expect(link).toBe(`${awkward.url}/logs/${failure.logId}#L1234567-L1234570`);
  await page.goto(link);
  await expect(line(1_234_567)).toBeInViewport();
  await expect(lines.locator("[aria-current]")).toHaveCount(4);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  expect((await readFile(await (await download).path(), "utf8")).trimEnd().split("\n")).toHaveLength(lineCount);
});

test("a build with thousands of failures finds one, and links to its line", async ({ page, awkward }) => {
  const build = await latestBuildOf(awkward, "many-tests");
  await page.goto(`/builds/${build.id}`);
  const failures = region(page, "Failures");
  await expect(failures).toContainText(`${MANY_TESTS.toLocaleString("en")} failures`);
  await failures.getByRole("searchbox").fill("case-4321.ll");
  await failures.getByRole("button", { name: /case-4321/ }).click();
  await expect(region(page, "Log").getByText("TEST 'Suite :: many/case-4321.ll' FAILED")).toBeVisible();
  await expectFitsPhone(page);

  await page.reload();
  await expect(failures.getByRole("link", { name: "Suite :: many/case-4321.ll" })).toBeVisible();
  await page.getByRole("link", { name: "Open the whole log" }).click();
  await expect(page).toHaveURL(/\/logs\/\d+#L\d+/);
  await expect(page.getByText("TEST 'Suite :: many/case-4321.ll' FAILED")).toBeInViewport();
});

test("markup in a bot's name, a log, a test's name and a commit message shows as text", async ({ page, awkward }) => {
  const build = await latestBuildOf(awkward, "markup");
  const pages = [
    "/bots",
    `/bots/${build.bot.id}`,
    `/builds/${build.id}`,
    `/logs/${build.failures[0].logId}`,
    "/commits",
    `/commits/${build.revision}`,
    "/search?q=onerror",
    `/tests?${new URLSearchParams({ name: MARKUP_TEST })}`,
  ];
  for (const address of pages) {
    await page.goto(address);
    await expect(page.getByRole("main"), address).toContainText(MARKUP);
    await expectFitsPhone(page);
    await expect(page.getByRole("main").locator("img, b"), address).toHaveCount(0);
  }
  await page.goto(`/builds/${build.id}`);
  await region(page, "Failure").getByRole("button", { name: "more", exact: true }).click();
  await expectFitsPhone(page);
});

test("a bot turns red without a reload or a lost scroll position", async ({ page, awkward }) => {
  await page.setViewportSize({ width: 1440, height: 300 });
  await page.goto("/bots");
  await expect(region(page, "Green")).toContainText("steady");
  await page.evaluate(() => scrollTo(0, 60));
  const { model, commits } = awkward.master;
  model.build("steady", { revision: commits[1], ...failingTests("Suite :: late.ll") });
  await expect(region(page, "Red")).toContainText("Suite :: late.ll");
  expect(await page.evaluate(() => scrollY)).toBe(60);
});
