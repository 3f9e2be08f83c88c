import { BREAKS, FLAKY_TEST } from "@/e2e/lab/story/story";
import { incidentOf, subjectOf } from "./demo-incidents";
import { expect, expectAccessible, test } from "./fixtures";
import { expectSound } from "./walk";

const rows = (page) => page.locator("[data-row]");
const OPEN = Object.values(BREAKS).filter((scripted) => !scripted.ending);

test("the first page has one row per cause, and the rest in tabs that blame nobody", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("banner")).toContainText("Demo");
  await expect(rows(page)).toHaveCount(OPEN.length);
  for (const { tests } of OPEN) await expect(rows(page).filter({ hasText: tests[0] })).toHaveCount(1);
  await expect(page).toHaveTitle("Incidents · botsheriff");
  await expectSound(page);

  await page.getByRole("tab", { name: "Flaky" }).click();
  await expect(rows(page).filter({ hasText: FLAKY_TEST })).toContainText("Nobody is blamed");
  await page.getByRole("tab", { name: "Ended" }).click();
  await expect(rows(page).filter({ hasText: BREAKS.assertion.tests[0] })).toContainText("Reverted");
  await expectSound(page);
  await page.goBack();
  await expect(page.getByRole("tab", { selected: true })).toContainText("Flaky");
});

test("filters live in the URL, and the list works from the keyboard", async ({ page, demo }) => {
  await page.goto("/");
  await expect(rows(page)).toHaveCount(OPEN.length);
  for (const key of "jjjk") await page.keyboard.press(key);
  await expect(rows(page).nth(1).getByRole("link").first()).toBeFocused();

  await page.keyboard.press("/");
  await page.keyboard.type("jk nothing");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(rows(page)).toHaveCount(OPEN.length);
  await page.keyboard.press("/");
  await page.keyboard.type("wrap.toy");
  await expect(page).toHaveURL(/\?q=wrap\.toy$/);
  await page.reload();
  await expect(rows(page)).toHaveCount(1);
  await expect(rows(page)).toContainText(subjectOf(BREAKS.undefinedBehaviour.culprit));

  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/incidents/${(await incidentOf(demo, "undefinedBehaviour")).id}`);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Next row");
  await page.keyboard.press("Escape");
  for (const key of "gb") await page.keyboard.press(key);
  await expect(page).toHaveURL("/bots");
});

test("the palette jumps to an incident by its words, and to a commit by its hash", async ({ page, demo }) => {
  const { id, topSuspect } = await incidentOf(demo, "heapOverflow");
  await page.goto("/");
  await expect(rows(page)).toHaveCount(OPEN.length);
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill("heap-buffer");
  await expect(page.getByRole("option", { selected: true })).toContainText(`#${id}`);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/incidents/${id}`);

  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill(topSuspect.commit.sha);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/commits/${topSuspect.commit.sha}`);
});

test("a chosen theme overrides the system's, and comes with the page itself", async ({ page }) => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.goto("/");
  await expect(rows(page)).toHaveCount(OPEN.length);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await ground()).not.toBe(light);
  await page.getByRole("button", { name: "Change to light" }).click();
  expect(await ground()).toBe(light);
  expect(await (await page.reload()).text()).toContain('data-theme="light"');
});

test("a server that stops answering is said so, and the rows stay", async ({ page, expectedErrors }) => {
  expectedErrors.push(/ERR_CONNECTION_REFUSED/);
  await page.goto("/");
  await expect(rows(page)).toHaveCount(OPEN.length);
  await page.route("**/api/v1/**", (route) => route.abort("connectionrefused"));
  await expect(page.getByText("The server does not answer.")).toBeVisible();
  await expect(rows(page)).toHaveCount(OPEN.length);
  await page.unrouteAll();
  await expect(page.getByText("The server does not answer.")).toBeHidden();
});

test("a wrong address says what to do", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  for (const address of ["/nowhere", "/incidents/first", "/incidents/99999"]) {
    await page.goto(address);
    await expect(page.getByRole("link", { name: "what is broken now" })).toBeVisible();
  }
  await expectAccessible(page);
});
