import { BREAKS } from "@/e2e/lab/story/story";
import { incidentOf, subjectOf } from "./demo-incidents";
import { clipboardOf, expect, expectAccessible, test } from "./fixtures";
import { expectSound, region } from "./walk";

test("whoever watches the bots goes from the first page to a filed revert", async ({ page, demo }) => {
  const { tests, culprit, followUps } = BREAKS.miscompile;
  const { cause, topSuspect } = await incidentOf(demo, "miscompile");

  // No click: the worst incident is first, with its cause and its suspect.
  await page.goto("/");
  const worst = page.locator("[data-row]").first();
  for (const text of [cause.message, tests[0], subjectOf(culprit), "Revert now"])
    await expect(worst).toContainText(text);

  // One click: all four answers are on the first screen.
  await worst.getByRole("link", { name: cause.message }).click();
  await expect(page.getByRole("heading", { level: 1, name: cause.message })).toBeInViewport();
  await expect(region(page, "Suspects").getByText(subjectOf(culprit))).toBeInViewport();
  await expect(region(page, "Recommendation").getByText("Revert now", { exact: true })).toBeInViewport();
  await expect(page.getByRole("group", { name: "repro.sh" })).toBeInViewport({ ratio: 1 });
  await expect(region(page, "Evidence").getByRole("deletion")).toHaveText("div");
  await expect(region(page, "Evidence").getByRole("insertion")).toHaveText("shr");
  await page.getByRole("button", { name: "Copy repro.sh" }).click();
  expect(await clipboardOf(page)).toMatch(/cmake[\s\S]*signed-div/);
  await expectSound(page);

  // Two clicks: the text of the revert.
  await page.getByRole("button", { name: "Prepare the revert" }).click();
  const dialog = page.getByRole("dialog");
  const message = dialog.getByRole("textbox", { name: "Commit message" });
  await expect(message).toHaveValue(new RegExp(`This reverts commit ${topSuspect.commit.sha}`));
  await expect(dialog.getByRole("listitem")).toContainText([...followUps, culprit].map(subjectOf));
  await expect(dialog).toContainText("applies cleanly");
  await expectSound(page);

  await dialog.getByRole("tab", { name: "Notice" }).click();
  const notice = dialog.getByRole("textbox", { name: "Notice to the author" });
  await notice.fill(`${await notice.inputValue()}\nSorry for the noise.`);
  await page.reload();
  await dialog.getByRole("button", { name: "Preview" }).click();
  await expect(dialog.getByRole("group", { name: "the text" })).toContainText("Sorry for the noise.");
  await expectAccessible(page);
  expect(demo.github.posts).toEqual([]);

  await dialog.getByRole("button", { name: "Confirm and file" }).dblclick();
  const filed = page.getByRole("list", { name: "Filings" }).getByRole("link", { name: "Draft pull request" });
  await expect(filed).toHaveAttribute("href", /\/pull\/\d+$/);
  const body = expect.stringContaining("Sorry for the noise.");
  expect(demo.github.posts).toMatchObject([{ kind: "pull", draft: true, body }]);

  await page.getByRole("button", { name: "Prepare the revert" }).click();
  await dialog.getByRole("button", { name: "Preview" }).click();
  await expect(dialog).toContainText("already filed");
  await expect(dialog.getByRole("button", { name: "Confirm and file" })).toHaveCount(0);
});
