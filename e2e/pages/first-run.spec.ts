import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { BUILDERS } from "@/e2e/lab/story/types";
import { startProduct } from "@/e2e/support/product";
import { unpackRecording } from "@/lib/demo/recording";
import { startFakeMaster } from "@/lib/testing/master/server";
import { expect, watchedTest as test } from "./fixtures";
import { expectSound, openTab, region } from "./walk";

let product, master, root, repository;

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  root = await mkdtemp(path.join(tmpdir(), "botsheriff-first-run-"));
  repository = path.join(root, "project.git");
  const unpacking = unpackRecording(repository, Math.floor(Date.now() / 1000));
  product = await startProduct("serve");
  master = await startFakeMaster((await unpacking).master);
});

test.afterAll(async () => {
  await product.stop();
  master.close();
  await rm(root, { recursive: true, force: true });
});

test("a newcomer goes from the first page to a triaged red bot", async ({ page, expectedErrors }) => {
  await page.goto(product.url);
  await expect(page.getByRole("button", { name: "Watch LLVM's Buildbot" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Open the demo" })).toBeVisible();
  await expectSound(page);

  const form = region(page, "Watch another master");
  await form.getByLabel("URL").fill(master.url);
  await form.getByLabel("Git repository").fill(path.join(root, "missing"));
  expectedErrors.push(/status of (?:400|502).*\/api\/v1\/sources/);
  await form.getByRole("button", { name: "Check and watch" }).click();
  await expect(form.getByRole("alert")).toContainText("missing");

  await form.getByLabel("Git repository").fill(repository);
  await form.getByRole("button", { name: "Only check" }).click();
  await expect(form.getByRole("status")).toContainText("4 builders");

  master.delayMs = 400;
  await form.getByRole("button", { name: "Check and watch" }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  master.delayMs = 0;

  await openTab(page, "Bots");
  const bot = region(page, "Red").getByRole("listitem").filter({ hasText: BUILDERS.release });
  await bot.getByRole("link", { name: /expected string not found/ }).click();
  await expect(region(page, "Failure")).toContainText("signed-div.toy");
  await expect(region(page, "Range")).toContainText("[StrengthReduce]");
  await expect(region(page, "Reproduce")).toContainText("cmake");
  await expect(region(page, "Log")).toContainText("error: CHECK");
});

test("settings change a source, say why it is stale, and remove it", async ({ page, expectedErrors }) => {
  await page.goto(`${product.url}/settings`);
  const sources = region(page, "Sources");
  const dialog = page.getByRole("dialog");
  await sources.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Name").fill("Renamed");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(sources.getByRole("heading", { name: /Renamed/ })).toContainText("up to date");

  await region(page, "Repositories").getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("GitHub repository").fill("example/project");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(region(page, "Repositories")).toContainText("example/project");

  await page.getByRole("button", { name: "Add a pattern" }).click();
  await dialog.getByLabel("The line contains").fill("SELFTEST FAILED");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(region(page, "Log patterns")).toContainText("SELFTEST FAILED");

  await expect(region(page, "Forced builds").getByRole("heading", { level: 3 })).toContainText("off");

  master.fault = () => "html";
  await sources.getByRole("button", { name: "Sync now" }).click();
  await expect(sources.getByRole("status")).toContainText(/HTML|web page/);
  await expectSound(page);

  // The page asks once more before it hears that the source is gone.
  expectedErrors.push(/status of 404.*\/forcing/);
  await sources.getByRole("button", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(sources).toContainText("Nothing is being watched");
  await openTab(page, "Bots");
  await expect(page.getByText("No bots yet")).toBeVisible();
});
