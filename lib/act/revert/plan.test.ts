import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { getRevertPlan } from "@/lib/api/filings";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { revertableIncident } from "@/lib/testing/revertable";

const app = instancePerTest();
const source = (first, last = "z") => `${first}\nb\nc\nd\ne\nf\n${last}\n`;
const setOf = ({ commits }) => commits.map(({ commit, why }) => [commit.sha, why]);

function broken() {
  const repo = new TestRepository();
  repo.commit("Start", { "lib/fold.c": source("a") });
  return {
    repo,
    culprit: repo.commit("Fold it's $(adds) (#41)", { "lib/fold.c": source("A"), "test/fold.ll": "CHECK\n" }),
  };
}

test("the set holds the follow-ups that depend on the culprit, and its patch and commands both undo them", async () => {
  const { repo, culprit } = broken();
  const named = repo.commit("Fix the build after #41", { "lib/build.txt": "fold\n" });
  repo.commit("Change the other end", { "lib/fold.c": source("A", "Z") });
  const unannounced = repo.commit("Tidy", { "lib/fold.c": source("AA", "Z") });
  const { id, build } = await revertableIncident(app, repo, culprit);
  expect((await app.api(getRevertPlan, { id })).cautions).toEqual([expect.stringContaining('is "Wait"')]);
  await build(unannounced, "failure");
  await app.finishWork();

  const plan = await app.api(getRevertPlan, { id });
  expect(setOf(plan)).toEqual([
    [unannounced, "same-lines"],
    [named, "follow-up"],
    [culprit, "culprit"],
  ]);
  expect(plan).toMatchObject({ trial: { outcome: "clean", tip: unannounced }, cautions: [] });
  expect(plan.message).toMatch(/^Revert "Fold it's \$\(adds\) \(#41\)" and its follow-ups\n\n/);
  for (const sha of [unannounced, named, culprit]) expect(plan.message).toContain(`\nThis reverts commit ${sha}.\n`);

  const clone = new TestRepository(repo.dir);
  clone.git("config", "user.name", "author-2");
  clone.git("config", "user.email", "author-2@example.com");
  execaSync("sh", ["-c", plan.commands], { cwd: clone.dir });
  expect(clone.git("ls-files")).toBe("lib/fold.c");
  expect(clone.git("show", "HEAD:lib/fold.c")).toBe(source("a", "Z").trim());
  expect(clone.git("log", "-1", "--format=%B")).toBe(plan.message);

  writeFileSync(path.join(repo.dir, ".git", "revert.patch"), plan.trial.patch);
  repo.git("apply", "--index", ".git/revert.patch");
  expect(repo.git("write-tree")).toBe(clone.git("rev-parse", "HEAD^{tree}"));
});

test("someone else's change to the same lines is reported as a conflict, not reverted", async () => {
  const { repo, culprit } = broken();
  repo.commit("Rename", { "lib/fold.c": source("renamed") });
  repo.git("commit", "--amend", "--no-edit", "--author=author-2 <author-2@example.com>");
  const { id } = await revertableIncident(app, repo, culprit);
  const plan = await app.api(getRevertPlan, { id });
  expect(setOf(plan)).toEqual([[culprit, "culprit"]]);
  expect(plan.trial).toMatchObject({
    outcome: "conflicts",
    conflicts: [{ path: "lib/fold.c", excerpt: expect.stringMatching(/^<{7} ours\nrenamed\n/) }],
  });
  expect(plan.cautions.join()).toContain(repo.head.slice(0, 12));
});

test("a reverted change is not reverted again, and a relanded one is reverted as it now is, even with no mirror", async () => {
  const { repo, culprit } = broken();
  repo.git("revert", "--no-edit", culprit);
  const { id, fetch } = await revertableIncident(app, repo, culprit);
  expect((await app.api(getRevertPlan, { id })).trial.outcome).toBe("already-reverted");

  repo.git("revert", "--no-edit", "HEAD");
  await fetch();
  rmSync(path.join(app.dataDir, "git"), { recursive: true });
  const plan = await app.api(getRevertPlan, { id });
  expect(plan).toMatchObject({ culprit: { sha: repo.head }, trial: { outcome: "clean" } });
  expect(plan.cautions.join()).toContain("relanded as");
});
