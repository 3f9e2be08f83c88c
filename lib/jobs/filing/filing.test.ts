import { chmodSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { createFiling, getGitHub, previewFiling } from "@/lib/api/filings";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { revertableIncident } from "@/lib/testing/revertable";
import { drainJobs } from "../drain";
import { filingJobs } from ".";

const app = instancePerTest();

async function broken(subject = "Fold adds (#41)") {
  const repo = new TestRepository();
  const before = repo.commit("Start", { "fold.c": "a\n", "data.bin": Buffer.from([0, 255]), "bin/run": "run\n" });
  chmodSync(path.join(repo.dir, "bin/run"), 0o755);
  const culprit = repo.commit(subject, { "fold.c": "b\n", "data.bin": null, "test/new.ll": "CHECK\n" });
  return { repo, before, culprit, ...(await revertableIncident(app, repo, culprit)) };
}

const post = (fields) => ({
  number: 7,
  state: "open",
  title: "",
  body: "",
  created_at: new Date().toISOString(),
  ...fields,
});

test("nothing is sent until the very text that was previewed is confirmed, and then once", async () => {
  const { id, github, work } = await broken();
  const request = { id, kind: "comment", notice: "My own words." };
  const { confirmation, body, destination } = await app.api(previewFiling, request);
  expect(destination).toBe("A comment on example/project#41");
  await expect(app.api(createFiling, { ...request, notice: "Other words.", confirmation })).rejects.toMatchObject({
    code: "conflict",
  });
  await work();
  expect(github.exchanges).toEqual([]);

  const clicks = await Promise.all([1, 2, 3].map(() => app.api(createFiling, { ...request, confirmation })));
  expect(new Set(clicks.map((filing) => filing.id)).size).toBe(1);
  expect(await work()).toMatchObject({ state: "filed", status: "Filed; 1 bot is still red." });
  expect(await app.api(createFiling, { ...request, confirmation })).toMatchObject({ id: clicks[0].id, state: "filed" });
  await work();
  expect(github.posts).toMatchObject([{ kind: "comment", on: "41", body }]);
  expect(await app.api(previewFiling, request)).toMatchObject({
    confirmation: null,
    obstacles: [expect.stringMatching(/already filed/)],
  });
});

test("a draft pull request restores the tree, and is followed until the bots are green", async () => {
  const { build, repo, before, culprit, github, confirm, work } = await broken();
  await confirm("pull");
  github.failOnce(/POST .*git\/refs/, "lost");
  expect(await work()).toMatchObject({ state: "sending", problem: expect.stringMatching(/Could not reach/) });
  expect(await work()).toMatchObject({ state: "filed", remoteState: "open", url: expect.stringContaining("/pull/") });
  const [pull] = github.posts;
  expect(pull).toMatchObject({ draft: true, title: 'Revert "Fold adds (#41)"' });
  expect(repo.git("rev-parse", `${pull.on}^{tree}`, `${pull.on}^`)).toBe(
    repo.git("rev-parse", `${before}^{tree}`, culprit),
  );

  repo.git("merge", pull.on);
  Object.assign(pull, { state: "closed", merged_at: new Date().toISOString() });
  expect(await work()).toMatchObject({ status: expect.stringMatching(/^Merged/), greenAt: null });
  expect(await app.db.commitLink.findMany()).toMatchObject([{ kind: "reverts" }]);
  await build(repo.head, "success");
  await app.finishWork();
  expect(await work()).toMatchObject({ status: "Merged; the bots are green.", greenAt: expect.any(String) });
  expect(await app.db.filing.findFirst()).toMatchObject({ nextCheckAt: null });
});

test("a post whose answer is lost, late or never recorded is found again, not repeated", async () => {
  const { culprit, github, confirm, work } = await broken("Pushed directly");
  for (const [kind, fault] of [
    ["comment", "lost"],
    ["issue", "late"],
    ["pull", "lost"],
  ]) {
    await confirm(kind);
    github.failOnce(/POST .*(?:comments|issues|pulls)$/, fault);
    expect(await work(fault === "late" ? 3000 : undefined)).toMatchObject({ kind, state: "sending" });
    github.posts.push(...Array.from({ length: 150 }, () => post({ kind, on: culprit })));
    expect(await work()).toMatchObject({ kind, state: "filed" });
  }
  // What a crash just after sending leaves behind.
  await app.db.filing.updateMany({ data: { state: "sending", url: null } });
  await work();
  expect(await app.db.filing.count({ where: { state: "filed" } })).toBe(3);
  expect(github.posts.filter(({ body }) => body).map(({ kind }) => kind)).toEqual(["comment", "issue", "pull"]);
});

test("rate limits and server errors are waited out; a refusal is final until confirmed again", async () => {
  const { github, confirm, work } = await broken();
  const waitInMinutes = async () => Math.round(((await app.db.filing.findFirst()).nextCheckAt - Date.now()) / 60_000);
  const reset = String(Math.round(Date.now() / 1000) + 50 * 60);
  await confirm("issue");
  for (const [fault, minutes] of [
    [
      {
        status: 403,
        message: "API rate limit exceeded",
        headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
      },
      50,
    ],
    [{ status: 429, message: "You have exceeded a secondary rate limit", headers: { "retry-after": "1200" } }, 20],
    [{ status: 502, message: "Server Error" }, 2],
  ]) {
    github.failOnce(/POST/, fault);
    expect(await work()).toMatchObject({ state: "sending" });
    expect(await waitInMinutes()).toBe(minutes);
  }
  github.failOnce(/POST/, { status: 403, message: "Resource not accessible by personal access token" });
  expect(await work()).toMatchObject({
    state: "refused",
    problem: expect.stringMatching(/not accessible.*write access/),
  });
  await work();
  expect(github.posts).toEqual([]);

  await confirm("issue");
  expect(await work()).toMatchObject({ state: "filed", problem: null });
  expect(github.posts).toHaveLength(1);

  // As when triage takes the incident back: there is then nothing to follow.
  await app.db.incident.updateMany({ data: { tab: null } });
  await app.db.filing.updateMany({ data: { nextCheckAt: new Date() } });
  await drainJobs(app, filingJobs);
  expect(await app.db.filing.findFirst()).toMatchObject({ state: "filed", nextCheckAt: null });
});

test("just before sending, it checks that nobody has reverted it or is about to", async () => {
  const { repo, culprit, github, confirm, work } = await broken();
  github.posts.push(post({ kind: "pull", title: 'Revert "Fold adds"', body: "Reverts example/project#41" }));
  await confirm("pull");
  expect(await work()).toMatchObject({ state: "refused", url: "https://github.com/example/project/pull/7" });

  // Once when only GitHub knows of the revert, and once when git does.
  await confirm("issue");
  await app.db.repository.updateMany({ data: { failedFetches: 1, nextFetchAt: new Date(Date.now() + 3600_000) } });
  repo.git("revert", "--no-edit", culprit);
  expect(await work()).toMatchObject({
    state: "refused",
    problem: `It is already reverted, by ${repo.head.slice(0, 12)}.`,
  });
  repo.git("commit", "--amend", "--message", "Something unannounced");
  await confirm("comment");
  expect(await work()).toMatchObject({
    state: "refused",
    problem: `It is already reverted, by ${repo.head.slice(0, 12)}.`,
  });
  expect(github.exchanges.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("without a token there is the text and a prefilled link, and another server's text stays off github.com", async () => {
  const { id, github } = await broken();
  vi.stubEnv("GITHUB_TOKEN", "");
  expect(await app.api(getGitHub, {})).toEqual({ hasToken: false, apiUrl: github.url });
  const { link, title, confirmation } = await app.api(previewFiling, {
    id,
    kind: "issue",
    notice: `It broke. ${"é".repeat(9000)}`,
  });
  expect(confirmation).toBeNull();
  expect(link.length).toBeLessThanOrEqual(8000);
  expect(link).toMatch(/^https:\/\/github.com\/example\/project\/issues\/new\?/);
  expect(Object.fromEntries(new URL(link).searchParams)).toEqual({
    title,
    body: expect.stringContaining("It broke. é"),
  });

  vi.stubEnv("GITHUB_TOKEN", "any").stubEnv("GITHUB_API_URL", "");
  await app.db.repository.updateMany({ data: { webUrl: "https://github.example.com/example/project" } });
  expect((await app.api(previewFiling, { id, kind: "issue" })).obstacles).toEqual([
    expect.stringContaining("GITHUB_API_URL"),
  ]);
});
