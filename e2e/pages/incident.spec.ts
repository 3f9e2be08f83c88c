import { BREAKS } from "@/e2e/lab/story/story";
import { incidentOf, subjectOf } from "./demo-incidents";
import { clipboardOf, expect, expectAccessible, test } from "./fixtures";
import { expectSound, region } from "./walk";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

async function open(page, demo, name) {
  const incident = await incidentOf(demo, name);
  await page.goto(`/incidents/${incident.id}`);
  return incident;
}

async function triage(page, item) {
  await button(page, "Triage").click();
  await page.getByRole("menuitem", { name: item }).click();
  return page.getByRole("dialog");
}

async function undoLast(page) {
  const undos = region(page, "Notes and history").getByRole("button", { name: /^Undo/ });
  const before = await undos.count();
  await undos.last().click();
  await expect(undos).toHaveCount(before - 1);
}

test("a sanitizer's stacks stand together, folded, and lead to the source and the log", async ({ page, demo }) => {
  await open(page, demo, "heapOverflow");
  const evidence = region(page, "Evidence");
  const allocation = evidence.getByRole("list", { name: /allocated by/ });
  await expect(evidence.getByRole("list", { name: /WRITE of size/ })).toContainText("computeLastUses");
  await expect(allocation).not.toContainText("operator new");
  await button(allocation, "1 plumbing frame").click();
  await expect(allocation).toContainText("operator new");

  await allocation.getByRole("link").first().click();
  await expect(page.getByRole("img", { name: /^Line \d+:.*new int\[F.Size - 1\]/ })).toBeInViewport();
  await expectSound(page);
  await page.goBack();
  await evidence.getByRole("link", { name: /^line \d+/ }).click();
  await expect(page.getByText("ERROR: AddressSanitizer").first()).toBeInViewport();
});

test("a reverted incident shows its chain, its range and how it ended", async ({ page, demo }) => {
  const { culprit, followUps, ending, builders } = BREAKS.assertion;
  await open(page, demo, "assertion");
  const chain = region(page, "Chain").getByRole("listitem");
  await expect(chain).toContainText([culprit, ...followUps].map(subjectOf));
  await expect(chain.filter({ hasText: "Revert of" })).toHaveCount(1);
  await expect(region(page, "Notes and history")).toContainText(new RegExp(ending.as, "i"));

  const picture = region(page, "Commits by bot");
  const failing = picture.getByRole("row").filter({ has: page.getByRole("img", { name: / failed at / }) });
  await expect(failing).toHaveCount(builders.length);
  await expectSound(page);
  await picture
    .getByRole("img", { name: / could not tell at / })
    .first()
    .click();
  await expect(page.getByRole("main")).toContainText(/Compile error|Infrastructure/);
});

test("each decision is recorded, shows on the list, and can be undone", async ({ page, demo, expectedErrors }) => {
  expectedErrors.push(/status of 400/);
  const { id, topSuspect } = await open(page, demo, "undefinedBehaviour");
  const main = page.getByRole("main");
  const history = region(page, "Notes and history");

  await button(page, "Claim").dblclick();
  await expect(main).toContainText("Claimed by");
  await button(page, "Undo").click();
  await expect(button(page, "Claim")).toBeVisible();
  await expect(history.getByText(/undone by/)).toHaveCount(1);

  await (await triage(page, "Assign")).getByLabel("Owner").fill("author-9");
  await page.keyboard.press("Enter");
  await expect(main).toContainText("Claimed by author-9");
  await button(await triage(page, "Snooze"), "Snooze").click();
  await expect(main).toContainText("Snoozed, wakes in");
  await (await triage(page, "Link a bug")).getByLabel("Address").fill("ftp://example.com/7");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("URL");
  await expectAccessible(page);
  await page.getByLabel("Address").fill("https://example.com/7");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Linked bug" })).toHaveAttribute("href", "https://example.com/7");
  await page.getByLabel("Note", { exact: true }).fill("Only with <b>signed</b> operands");
  await page.reload();
  await button(page, "Add the note").click();
  await expect(history.getByRole("listitem").last()).toContainText("Only with <b>signed</b> operands");
  await expect(page.getByLabel("Note", { exact: true })).toBeEmpty();

  await page.goto("/?owner=author-9");
  await expect(page.locator("[data-row]")).toContainText(["Snoozed"]);
  await page.goto(`/incidents/${id}`);
  await expect(main).toContainText("Claimed by author-9");
  for (let count = 0; count < 4; count++) await undoLast(page);
  await expect(button(page, "Claim")).toBeVisible();

  const short = topSuspect.commit.sha.slice(0, 10);
  for (const [item, shown] of [
    ["Confirm as the culprit", "Confirmed"],
    ["Clear as innocent", "Cleared"],
  ]) {
    await button(page, `Act on ${short}`).click();
    await page.getByRole("menuitem", { name: item }).click();
    await expect(region(page, "Suspects")).toContainText(shown);
    await undoLast(page);
    await expect(region(page, "Suspects")).not.toContainText(shown);
  }
  await triage(page, "Mark as flaky");
  await expect(region(page, "Suspects")).toContainText("Nobody is blamed");
  await undoLast(page);
  await expect(region(page, "Suspects")).toContainText(topSuspect.commit.subject);
});

test("incidents can be merged and split, and both undone", async ({ page, demo }) => {
  const other = await incidentOf(demo, "collapsed");
  const { id, builderCount } = await open(page, demo, "miscompile");

  const splitting = await triage(page, "Split");
  await splitting.getByRole("tab", { name: "Bots" }).click();
  await splitting.getByRole("checkbox").first().check();
  await button(splitting, "Split off").click();
  await expect(page).not.toHaveURL(`/incidents/${id}`);
  await expect(page.getByRole("link", { name: "1 bot", exact: true })).toBeVisible();
  await page.goto(`/incidents/${id}`);
  await expect(page.getByRole("link", { name: `${builderCount - 1} bots` })).toBeVisible();
  await undoLast(page);
  await expect(page.getByRole("link", { name: `${builderCount} bots` })).toBeVisible();

  await page.goto(`/incidents/${other.id}`);
  const merging = await triage(page, "Merge");
  await merging.getByRole("radio", { name: new RegExp(`#${id} `) }).check();
  await expectSound(page);
  await button(merging, `Merge into incident ${id}`).click();
  await expect(page).toHaveURL(`/incidents/${id}`);
  await page.goto(`/incidents/${other.id}`);
  await expect(page).toHaveURL(`/incidents/${id}`);
  await region(page, "Notes and history")
    .getByRole("button", { name: /^Undo: merged/ })
    .click();
  await expect.poll(async () => (await incidentOf(demo, "collapsed")).id).toBe(other.id);
});

test("a bisection by hand survives a wrong mark and a reload, and verifies the culprit", async ({ page, demo }) => {
  const { suspects } = await open(page, demo, "collapsed");
  const positionOf = (hash) => suspects.find(({ commit }) => commit.sha.startsWith(hash))?.commit.position ?? -1;
  const culprit = suspects.find(({ commit }) => commit.subject.includes(subjectOf(BREAKS.collapsed.culprit))).commit;
  const bisection = region(page, "Bisection");
  const next = bisection.getByRole("group", { name: "Next probe" });
  const undos = bisection.getByRole("button", { name: /^Undo the mark/ });

  async function mark({ truthfully }) {
    const hash = await next.getByRole("link").first().innerText();
    await button(next, "Copy the probe's command").click();
    expect(await clipboardOf(page)).toContain(hash);
    const fails = positionOf(hash) >= culprit.position;
    await button(next, fails === truthfully ? "It fails" : "It passes").click();
    await expect(bisection.getByRole("list", { name: "Probes" }).getByRole("listitem").first()).toContainText(hash);
    await expect(bisection.locator("[aria-disabled]")).toHaveCount(0);
  }

  await button(bisection, "Bisect by hand").click();
  await expect(bisection.getByRole("img", { name: /^Probability of each of/ })).toBeVisible();
  await mark({ truthfully: false });
  await expectSound(page);
  await undos.first().click();
  await expect(bisection).toContainText("undone");
  await page.reload();
  await expect(next).toBeVisible();
  while (await next.isVisible()) await mark({ truthfully: true });

  const verdict = region(page, "Suspects").getByRole("listitem").filter({ hasText: "Verified by bisection" });
  await expect(verdict).toContainText(culprit.subject);
  await expect(region(page, "Recommendation")).toContainText("Revert now");
  await button(bisection, "Withdraw the result").click();
  await expect(verdict).toHaveCount(0);
});
