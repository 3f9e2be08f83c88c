import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { botsheriff } from "@/e2e/support/product";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { revertableIncident } from "@/lib/testing/revertable";

const app = instancePerTest();
const run = (args, input = "") =>
  botsheriff([...args, "--data", app.dataDir], { input, env: { DATABASE_URL: app.databaseUrl } });

test("from a terminal: did I break it, the revert, its filing after a yes, and what was reverted", async () => {
  const repo = new TestRepository();
  repo.commit("Start", { "lib/fold.c": "a\n" });
  const culprit = repo.commit("Fold adds (#41)", { "lib/fold.c": "b\n" });
  const { id, github } = await revertableIncident(app, repo, culprit);
  expect((await run(["status", "41"])).stdout).toMatch(/Very likely[\s\S]*linux +new failures/);

  const [message, patch] = ["message.txt", "revert.diff"].map((name) => path.join(app.dataDir, name));
  writeFileSync(message, "\uFEFFTake it out\r\n\r\nIt breaks.\r\n");
  const plan = await run(["revert", `${id}`, "--message", message, "--patch", patch]);
  expect(plan.stdout).toContain("git commit --message 'Take it out\n\nIt breaks.'");
  expect(readFileSync(patch, "utf8")).toContain("-b\n+a\n");

  const filing = ["revert", `${id}`, "--file", "pull", "--message", message, "--json"];
  expect(await run(filing)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/draft pull request[\s\S]*Nothing was sent/),
  });
  expect(github.exchanges).toEqual([]);
  expect(JSON.parse((await run(filing, "y\n")).stdout)).toMatchObject({ state: "filed", title: "Take it out" });

  repo.git("merge", github.posts[0].on);
  const { stdout } = await botsheriff(["reverts", "--since", "#41", "--repo", repo.dir]);
  expect(stdout).toMatch(new RegExp(`${culprit.slice(0, 12)} +${repo.head.slice(0, 12)} .* no +Fold adds`));
});
