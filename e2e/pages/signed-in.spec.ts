import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startWithSignIn } from "@/e2e/support/github-sign-in";
import { addCommit, createBareRepository } from "@/lib/demo/history";
import { startReplay } from "@/lib/demo/replay";
import { failingTests, MasterModel } from "@/lib/testing/master/model";
import { expect, watchedTest as test } from "./fixtures";
import { expectSound, openTab, region } from "./walk";

test.describe.configure({ mode: "serial" });

let product, replay, root, culprit;

/** The second of four commits breaks a test, and another author then rewrites its line. */
test.beforeAll(async () => {
  root = await mkdtemp(path.join(tmpdir(), "botsheriff-signed-in-"));
  await createBareRepository(root);
  const model = new MasterModel();
  const commits = [];
  for (const [index, message] of ["Start", "Fold shifts", "Fold masks", "Fold rotations"].entries()) {
    const author = `author-${index} <author-${index}@example.com>`;
    const commit = { author, message, time: model.now, files: { "lib/Fold.cpp": `${message}\n` } };
    commits.push(await addCommit(root, "main", commits.at(-1), commit));
  }
  culprit = commits[1];
  model.build("linux", { revision: commits[0] });
  model.build("linux", { revision: commits[3], ...failingTests("Suite :: fold.ll") });
  replay = await startReplay(model);
  product = await startWithSignIn({ BOTSHERIFF_FORCE_USER: "forcer", BOTSHERIFF_FORCE_PASSWORD: "password" });
});

test.afterAll(async () => {
  await product.stop();
  replay.close();
  await rm(root, { recursive: true, force: true });
});

// The sign-in page asks the API before anyone is signed in.
test.beforeEach(({ expectedErrors }) => void expectedErrors.push(/401/));

async function signIn(page, login, address) {
  product.actAs(login);
  await page.goto(product.url + address);
  await page.getByRole("link", { name: "Sign in with GitHub" }).click();
}

test("someone who is on no list is told what to do", async ({ page, expectedErrors }) => {
  expectedErrors.push(/403/);
  await signIn(page, "outsider-1", "/bots");
  await expect(page.getByRole("main")).toContainText("on none of this server's lists");
  await expectSound(page);
});

test("an admin adds a source, allows forced builds, and makes and revokes a token", async ({ page }) => {
  await signIn(page, "admin-1", "/settings");
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Add a source" }).click();
  await dialog.getByLabel("URL").fill(replay.url);
  await dialog.getByLabel("Git repository").fill(root);
  await dialog.getByRole("button", { name: "Check and watch" }).click();
  await region(page, "Forced builds").getByRole("button", { name: "Allow" }).click();
  await dialog.getByLabel("Most builds for one bisection").fill("7");
  await page.keyboard.press("Enter");
  await expect(region(page, "Forced builds")).toContainText("up to 7 builds");

  const tokens = region(page, "API tokens");
  await tokens.getByLabel("Token name").fill("nightly");
  await tokens.getByRole("button", { name: "Make a token" }).click();
  const token = (await tokens.getByRole("group", { name: "the token" }).innerText()).split("=")[1];
  const status = async () =>
    (await fetch(`${product.url}/api/v1/incidents`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status()).toBe(200);
  await expectSound(page);
  await tokens.getByRole("button", { name: "Revoke nightly" }).click();
  await expect(tokens).toContainText("No tokens yet");
  expect(await status()).toBe(401);
});

test("a triager is asked before builds are forced, and is shown a revert's conflict", async ({ page }) => {
  await signIn(page, "triager-1", "/");
  await page.locator("[data-row-link]").click();
  await page.getByRole("button", { name: "Force builds…" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("button", { name: "Force up to 7 builds" })).toBeVisible();
  await expectSound(page);

  await page.goto(`${page.url()}?revert=${culprit}`);
  await expect(dialog).toContainText("conflicts with the branch's tip");
  await dialog.getByText("lib/Fold.cpp", { exact: true }).click();
  await expect(dialog.getByRole("group", { name: "the conflict" })).toContainText("Fold rotations");
  await expectSound(page);
});

test("a reader sees everything, changes nothing, and signs out", async ({ page }) => {
  await signIn(page, "member-1", "/");
  await page.locator("[data-row-link]").click();
  for (const name of ["Claim", "Bisect by hand", "Force builds…"])
    await expect(page.getByRole("button", { name })).toBeDisabled();
  await expectSound(page);
  await openTab(page, "Settings");
  await expect(page.getByRole("button", { name: "Add a source" })).toBeDisabled();
  await expectSound(page);

  await page.getByRole("button", { name: "member-1 (reader)" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("link", { name: "Sign in with GitHub" })).toBeVisible();
});
