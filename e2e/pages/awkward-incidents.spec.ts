import { listIncidents } from "@/lib/api/incidents";
import { addSource, removeSource } from "@/lib/api/sources";
import { startReplay } from "@/lib/demo/replay";
import { failingTests, MasterModel } from "@/lib/testing/master/model";
import { MARKUP, MARKUP_TEST } from "./awkward-master";
import { awkwardTest as test, expect, expectFitsPhone, settled } from "./fixtures";
import { expectSound, region } from "./walk";

const incidentOfTest = async ({ api }, name) => (await api(listIncidents, { tab: "all", test: name })).items[0];

test("markup in an incident's log, test, bot and commit shows as text", async ({ page, awkward }) => {
  const { id } = await incidentOfTest(awkward, MARKUP_TEST);
  for (const address of ["/", `/incidents/${id}`, `/incidents/${id}?revert=${awkward.master.commits[1]}`]) {
    await page.goto(address);
    await expect(address.includes("?") ? page.getByRole("dialog") : page.getByRole("main")).toContainText(MARKUP);
    await expectFitsPhone(page);
    await expect(page.locator("main, [role=dialog]").locator("img, b"), address).toHaveCount(0);
  }
});

test("one test of thousands can be found in its incident", async ({ page, awkward }) => {
  const { id } = await incidentOfTest(awkward, "Suite :: many/case-1.ll");
  await page.goto(`/incidents/${id}`);
  await expect(page.getByRole("link", { name: /^5,00\d tests$/ })).toBeVisible();
  await region(page, "Tests").getByRole("searchbox").fill("case-4321");
  await expect(region(page, "Tests").getByRole("listitem")).toContainText(["many/case-4321.ll"]);
  await expectSound(page);
});

test("a new incident arrives by itself and stands out, while scroll and half-typed text stay", async ({
  page,
  context,
  awkward,
}) => {
  const { model, commits } = awkward.master;
  await page.goto("/");
  await expect(page.locator("[data-row]").first()).toBeVisible();
  const fresh = page.locator("[data-row]").filter({ has: page.getByText("New", { exact: true }) });
  await expect(fresh).toHaveCount(0);

  const writing = await context.newPage();
  await writing.goto(`/incidents/${(await incidentOfTest(awkward, MARKUP_TEST)).id}`);
  const note = writing.getByLabel("Note", { exact: true });
  await note.waitFor();
  await settled(writing);
  await note.click();
  await writing.keyboard.type("Half a thou");
  const before = await note.boundingBox();

  // With no pass before it, no commit joins it to the other incidents.
  const ending = failingTests("Other :: newcomer.ll");
  ending.steps[1].logs.stdio = ending.steps[1].logs.stdio.replaceAll("Width > 0", "Depth < 9");
  model.build("newcomer", { revision: commits[1], ...ending });
  model.build("second-markup", { revision: commits[0] });
  model.build("second-markup", { revision: commits[1], ...failingTests(MARKUP_TEST) });
  await expect(region(writing, "Bots")).toContainText("second-markup");
  await writing.keyboard.type("ght");
  await expect(note).toHaveValue("Half a thought");
  expect((await note.boundingBox()).y).toBeCloseTo(before.y, -1);

  await page.bringToFront();
  await expect(fresh).toContainText(["newcomer.ll"]);
  await expect(page).toHaveTitle(/^\(1 new\)/);
  await page.reload();
  await fresh.getByRole("link").first().click();
  await expect(region(page, "Suspects")).toContainText("Nobody is blamed");
  await page.goBack();
  await expect(page.getByText("Other :: newcomer.ll")).toBeVisible();
  await expect(fresh).toHaveCount(0);
});

test("a source that stops answering is named on every page", async ({ page, awkward }) => {
  const model = new MasterModel();
  model.builder("idle");
  const replay = await startReplay(model);
  const source = { name: "Second", url: replay.url, repository: awkward.master.repository, pollSeconds: 1 };
  const { id } = await awkward.api(addSource, source);
  replay.close();
  await page.goto("/reverts");
  await expect(page.getByRole("status").filter({ hasText: "Second is stale" })).toBeVisible();
  await awkward.api(removeSource, { id });
});
