import path from "node:path";
import { execa } from "execa";
import { listBots } from "@/lib/api/bots";
import { getRevertPlan } from "@/lib/api/filings";
import { expect, test } from "./fixtures";
import { BUILDERS } from "./story/types";

const AUTHOR = { GIT_AUTHOR_NAME: "author-1", GIT_AUTHOR_EMAIL: "author-1@example.com" };
const COMMITTER = { GIT_COMMITTER_NAME: "author-1", GIT_COMMITTER_EMAIL: "author-1@example.com" };

test("the recommended revert, with its follow-up, turns the bot green and ends the incident", async ({
  page,
  live,
}) => {
  const { lab, product } = live;
  const [{ miscompile }, { id, recommendation }] = [await live.played(), await live.incident("miscompile")];
  expect(recommendation).toMatchObject({ action: "revert-now", sha: miscompile.culprit });
  const { commits, commands } = await product.api(getRevertPlan, { id });
  expect(commits.map(({ commit }) => commit.sha)).toEqual([...miscompile.followUps, miscompile.culprit]);
  await page.goto(`/incidents/${id}`);
  await expect(page.getByRole("main")).toContainText("Revert now");

  const clone = path.join(lab.root, "sheriff");
  await execa("git", ["clone", lab.repository, clone]);
  const inClone = execa({ cwd: clone, env: { ...AUTHOR, ...COMMITTER, GIT_CONFIG_GLOBAL: "/dev/null" } });
  await inClone("sh", ["-ec", commands]);
  await inClone("git", ["push", "origin", "HEAD:main"]);
  const { stdout: revert } = await inClone("git", ["rev-parse", "HEAD"]);

  const releaseBot = async () => (await product.api(listBots, {})).items.find(({ name }) => name === BUILDERS.release);
  await expect.poll(releaseBot, { timeout: 120_000 }).toMatchObject({ status: "green", latest: { revision: revert } });
  await expect
    .poll(() => live.incident("miscompile"), { timeout: 120_000 })
    .toMatchObject({ id, state: "ended", ending: { kind: "reverted", commit: { sha: revert } } });
  await expect(page.getByRole("main")).not.toContainText("Revert now");
  await expect(page.getByRole("main")).toContainText(revert.slice(0, 7));
});
