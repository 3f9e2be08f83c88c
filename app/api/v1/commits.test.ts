import { expect, test } from "vitest";
import { getBuildRange, getCommit, getCommitStatus, listCommits, listReverts } from "@/lib/api/commits";
import { fetchRepository, listRepositories, updateRepository } from "@/lib/api/repositories";
import { appendCommits } from "@/lib/db/branch-history";
import { ensureBranch, ensureRepository, ensureRepositoryWithoutGit } from "@/lib/db/repositories";
import { revertsSince } from "@/lib/git/reverts-since";
import { drainJobs } from "@/lib/jobs/drain";
import { historyJobs } from "@/lib/jobs/history";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";

const app = instancePerTest();
const work = () => drainJobs(app, historyJobs);
const shaOf = (n) => `${n}`.padStart(4, "a").padEnd(40, "0");

/** Commits by number, from their messages. They all change one file. */
async function feed(messages) {
  const { id: repositoryId } = await ensureRepositoryWithoutGit(app.db, "fed", "https://github.com/example/project");
  const { id: branchId } = await ensureBranch(app.db, repositoryId, "main");
  const commits = messages.map((message, n) => ({
    sha: shaOf(n),
    subject: message.split("\n")[0],
    body: message.split("\n").slice(1).join("\n"),
    authorName: `author-${n % 2}`,
    authorEmail: `author-${n % 2}@example.com`,
    time: new Date(Date.now() - 3600_000),
    files: [{ path: "lib/a.cpp", added: 10, removed: 10 }],
    hunks: [],
    patchId: (n + 1).toString(16).padStart(12, "0"),
  }));
  await appendCommits(app.db, branchId, commits);
  const { id: sourceId } = await app.db.source.create({
    data: { name: "ci", kind: "upload", repositoryId, branch: "main" },
  });
  let number = 0;
  /** `outcome` is a result, "running", or failures as "kind test". */
  return async (name, n, outcome) => {
    const builder = await app.db.builder.upsert({
      where: { sourceId_name: { sourceId, name } },
      create: { sourceId, name },
      update: {},
    });
    const failures = Array.isArray(outcome) ? outcome.map((failure) => failure.split(" ")) : [];
    const { id } = await app.db.build.create({
      data: {
        ...{ builderId: builder.id, branchId, number: ++number, revision: shaOf(n), startedAt: new Date() },
        ...(outcome === "running"
          ? { state: "running" }
          : { state: "ready", result: failures.length ? "failure" : outcome }),
        failures: {
          create: failures.map(([kind, stableTest]) => ({
            kind,
            stableTest,
            step: "test",
            signature: kind,
            message: kind,
            detail: {},
          })),
        },
      },
    });
    await work();
    return id;
  };
}

const STORY = [
  "Start",
  "Fold adds (#41)\nDifferential Revision: https://reviews.llvm.org/D900\nllvm-svn: 1001",
  "Fix the test after #41 (#42)",
  "Unrelated",
  'Revert "Fold adds" (#44)\nReverts example/project#41 and #42, but not other/project#43.',
  'Reland "Fold adds" (#45)\nDifferential Revision: https://reviews.llvm.org/D900',
];

test("a commit is found by any of its names, with its chain", async () => {
  await feed(STORY);
  const url = "https://github.com/example/project/pull/41/files";
  for (const rev of [shaOf(1), "AAA1", "#41", "41", "r1001", "rL1001", "D900", "example/project#41", url]) {
    expect((await app.api(getCommit, { rev })).commit.sha, rev).toBe(shaOf(1));
  }
  const { commit, chain, alsoMatches } = await app.api(getCommit, { rev: "D900" });
  expect(commit).toMatchObject({
    state: "relanded",
    revertedBy: { sha: shaOf(4) },
    relandedBy: { sha: shaOf(5) },
    url: `https://github.com/example/project/commit/${shaOf(1)}`,
  });
  expect(alsoMatches.map(({ sha }) => sha)).toEqual([shaOf(5)]);
  expect(chain.events.map(({ role }) => role)).toEqual(["landed", "follow-up", "revert", "reland"]);
  expect((await app.api(getCommit, { rev: "#45" })).chain).toEqual(chain);
  for (const rev of ["#7", "%", "--all", "zzz"]) {
    await expect(app.api(getCommit, { rev })).rejects.toMatchObject({ code: "not-found" });
  }
});

test("commits are listed by author, in pages", async () => {
  await feed(STORY);
  const first = await app.api(listCommits, { author: "Author-1 <author-1@example.com>", limit: 2 });
  const second = await app.api(listCommits, { author: "author-1", limit: 2, cursor: first.next });
  expect([...first.items, ...second.items].map(({ position }) => position)).toEqual([5, 3, 1]);
  expect(second.next).toBeNull();
  expect((await app.api(listCommits, { author: "%" })).items).toEqual([]);
  await expect(app.api(listCommits, { cursor: "x" })).rejects.toMatchObject({ code: "invalid" });
});

test("a build's range runs from the last green build in git's order, with reverts marked", async () => {
  const build = await feed(STORY);
  const red = await build("linux", 3, ["filecheck a.ll"]);
  expect(await app.api(getBuildRange, { id: red })).toMatchObject({ state: "open", total: 1 });
  const green = await build("linux", 0, "warnings");
  await build("linux", 1, ["filecheck a.ll"]);
  await build("linux", 5, "success");
  const range = await app.api(getBuildRange, { id: red, limit: 2 });
  expect(range).toMatchObject({ state: "bounded", total: 3, lastGreen: { id: green }, mayLackCommits: false });
  const rest = await app.api(getBuildRange, { id: red, limit: 2, cursor: range.next });
  expect([...range.items, ...rest.items].map((item) => [item.position, item.state, item.sincePreviousBuild])).toEqual([
    [3, "landed", true],
    [2, "reverted", true],
    [1, "relanded", false],
  ]);
  expect(await app.api(getBuildRange, { id: await build("linux", 99, "failure") })).toMatchObject({ state: "missing" });
});

test("a commit's status tells new failures from old, and which bots are still to come", async () => {
  const build = await feed(STORY);
  const bots = {
    green: [
      [0, "success"],
      [3, "success"],
      [5, ["crash a.ll"]],
    ],
    newly: [
      [1, ["filecheck a.ll"]],
      [2, ["filecheck a.ll", "crash b.ll"]],
    ],
    already: [
      [1, ["filecheck a.ll"]],
      [4, ["filecheck a.ll"]],
    ],
    masked: [
      [1, ["compile-error"]],
      [2, ["filecheck a.ll"]],
    ],
    lost: [
      [1, "success"],
      [2, ["infra"]],
      [3, "retry"],
    ],
    busy: [
      [1, "success"],
      [3, "running"],
    ],
  };
  for (const [name, builds] of Object.entries(bots)) for (const [n, outcome] of builds) await build(name, n, outcome);
  const status = await app.api(getCommitStatus, { rev: "#42" });
  expect(status.verdict).toBe("pending");
  expect(status.bots.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    "newly new-failures",
    "already failed-before",
    "masked unknown",
    "busy building",
    "lost waiting",
    "green passed",
  ]);
  expect(status.bots[0]).toMatchObject({ newFailures: [{ test: "b.ll" }], oldFailureCount: 1, commitsInBuild: 1 });
});

test("reverts since a pinned commit are the same from the server and from the repository alone", async () => {
  const repo = new TestRepository();
  const [pinnedLongAgo] = repo.fill(520);
  const [a, b, c] = ["a", "b", "c"].map((name) =>
    repo.commit(`Add ${name} (#${name.charCodeAt(0)})`, { [name]: `${name}\n` }),
  );
  repo.git("revert", "--no-edit", c);
  const pin = repo.head;
  const after = repo.commit("Add d", { d: "d\n" });
  repo.git("revert", "--no-edit", after, a, pin);
  repo.git("revert", "--no-edit", "HEAD~1");
  const reland = repo.head;
  repo.commit("Tidy up", { b: null });
  const orphan = repo.commit(`Revert "Something ancient"\n\nThis reverts commit ${"1".repeat(40)}.`, { e: "e\n" });

  const { id } = await ensureRepository(app.db, { location: repo.url });
  await ensureBranch(app.db, id, "main");
  await work();
  const served = await app.api(listReverts, { since: pin });
  expect(served).toMatchObject({
    items: [
      { commit: { sha: b, state: "reverted" } },
      { commit: { sha: a, state: "relanded", relandedBy: { sha: reland } } },
    ],
    unresolved: [{ sha: orphan }],
  });
  expect(served).toMatchObject(await revertsSince(repo.dir, pin));
  expect((await revertsSince(repo.dir, "#97")).items).toMatchObject([{ commit: { sha: a } }]);
  const { next } = await app.api(listReverts, { limit: 3 });
  expect((await app.api(listReverts, { cursor: next })).items).toMatchObject([{ commit: { sha: c } }]);

  await expect(app.api(listReverts, { since: pinnedLongAgo })).rejects.toThrow(/being fetched/);
  await work();
  expect(await app.api(listReverts, { since: pinnedLongAgo })).toMatchObject({
    items: [],
    pinned: { sha: pinnedLongAgo },
  });
});

test("a repository reports its health, and can be moved to a place that git can read", async () => {
  const repo = new TestRepository();
  const tip = repo.commit("A");
  const { id } = await ensureRepository(app.db, { location: `${repo.url}/gone` });
  await ensureBranch(app.db, id, "main");
  expect((await app.api(listRepositories, {})).items).toMatchObject([{ state: "waiting", kind: "mirror" }]);
  await work();
  expect(await app.api(fetchRepository, { id })).toMatchObject({ state: "failing" });

  for (const change of [
    { location: `${repo.dir}/gone` },
    { webUrl: "https://user:secret@example.com/a" },
    { github: "a/.." },
  ]) {
    await expect(app.api(updateRepository, { id, ...change })).rejects.toMatchObject({ code: "invalid" });
  }
  await app.api(updateRepository, { id, location: repo.dir, webUrl: "https://github.com/example/project" });
  await work();
  expect((await app.api(listRepositories, {})).items).toMatchObject([
    {
      state: "ready",
      kind: "checkout",
      github: "example/project",
      branches: [{ tip, commitCount: 1, ordering: "git" }],
    },
  ]);
});
