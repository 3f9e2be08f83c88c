import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { branchEnd } from "@/lib/db/branch-history";
import { readRange } from "@/lib/db/commits";
import { ensureBranch, ensureRepository, requestFetch } from "@/lib/db/repositories";
import { folderFor } from "@/lib/git/folder";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { drainJobs } from "../drain";
import { historyJobs } from ".";
import { orderChanges } from "./changes";
import { placeJob } from "./place";

const app = instancePerTest();

async function watch(location) {
  const { db } = app;
  const { id: repositoryId } = await ensureRepository(db, { location });
  const { id: branchId } = await ensureBranch(db, repositoryId, "main");
  const { id: sourceId } = await db.source.create({
    data: { name: "ci", kind: "upload", repositoryId, branch: "main" },
  });
  const { id: builderId } = await db.builder.create({ data: { sourceId, name: "linux" } });
  let number = 0;
  const history = () => readRange(db, branchId, -1e6, 1e6);
  return {
    branchId,
    repository: () => db.repository.findUniqueOrThrow({ where: { id: repositoryId } }),
    shas: async () => (await history()).map(({ sha }) => sha),
    async build(revision, fields = {}) {
      const data = {
        builderId,
        branchId,
        revision,
        number: ++number,
        startedAt: new Date(),
        state: "ready",
        ...fields,
      };
      return (await db.build.create({ data })).id;
    },
    change: (revision, sequence, message = "A change") =>
      db.change.create({
        data: {
          sourceId,
          branchId,
          revision,
          sequence,
          message,
          author: "author-1 <author-1@example.com>",
          files: ["a.c"],
          time: new Date(),
        },
      }),
    /** The commit that a build is placed at, or else its placement. */
    async placeOf(id) {
      const { position, placement } = await db.build.findUniqueOrThrow({ where: { id } });
      return position === null ? placement : (await readRange(db, branchId, position - 1, position))[0].sha;
    },
    work: () => drainJobs(app, historyJobs),
    async fetch() {
      await requestFetch(db, repositoryId);
      await drainJobs(app, historyJobs);
    },
  };
}

function fingerprint(dir) {
  const hash = createHash("sha1");
  for (const name of readdirSync(dir, { recursive: true }).sort()) {
    const file = path.join(dir, name);
    hash.update(name).update(statSync(file).isFile() ? readFileSync(file) : "");
  }
  return hash.digest("hex");
}

describe.each(["dir", "url"])("a repository given by its %s", (form) => {
  test("places builds, fetches for a new revision, and follows a force-push", async () => {
    const repo = new TestRepository();
    const [a, b] = [repo.commit("A", { "a.c": "1\n" }), repo.commit("B", { "a.c": "2\n" })];
    const project = await watch(repo[form]);
    const revisions = [b, a.slice(0, 9).toUpperCase(), "", null, "--upload-pack=x", `${a}:${b}`, "f".repeat(40)];
    const builds = [];
    for (const revision of revisions) builds.push(await project.build(revision, { backfilled: revision === b }));
    await project.work();
    expect(await Promise.all(builds.map(project.placeOf))).toEqual([b, a, ...Array(5).fill("missing")]);
    const tasks = await app.db.triageTask.findMany({
      where: { cause: "build" },
      distinct: "buildId",
      orderBy: { buildId: "asc" },
    });
    expect(tasks.map(({ buildId, quiet }) => [buildId, quiet])).toEqual(builds.map((id) => [id, id === builds[0]]));

    const c = repo.commit("C", { "a.c": "3\n" });
    const atC = await project.build(c);
    await project.work();
    expect(await project.placeOf(atC)).toBe(c);
    expect(await app.db.triageTask.count({ where: { cause: "rebuild" } })).toBe(0);

    repo.git("reset", "--hard", b);
    const d = repo.commit("D", { "a.c": "4\n" });
    const atD = await project.build(d);
    await project.work();
    expect(await project.shas()).toEqual([a, b, d]);
    expect(await Promise.all([builds[0], atC, atD].map(project.placeOf))).toEqual([b, "missing", d]);
    expect(await app.db.triageTask.findFirst({ where: { cause: "rebuild" } })).toMatchObject({ quiet: true });
    expect(await project.repository()).toMatchObject({ error: null, progress: null });
  });

  test("keeps recent history only, and goes back for an old build", async () => {
    const repo = new TestRepository();
    const shas = repo.fill(1800);
    const project = await watch(repo[form]);
    await project.work();
    expect(await project.shas()).toEqual(shas.slice(-500));
    const { position } = await branchEnd(app.db, project.branchId, "desc");

    const old = await project.build(shas[1200]);
    await project.work();
    expect(await project.placeOf(old)).toBe(shas[1200]);
    expect(await project.shas()).toEqual(shas.slice(201));
    expect(await branchEnd(app.db, project.branchId, "desc")).toMatchObject({ position });
  });
});

test("a commit that git lacks is placed after a later fetch, whatever a killed fetch left", async () => {
  const origin = new TestRepository();
  origin.commit("A");
  const ahead = new TestRepository(origin.dir);
  const b = ahead.commit("B");
  const project = await watch(origin.url);
  const build = await project.build(b);
  await project.work();
  expect(await project.placeOf(build)).toBe("missing");

  origin.git("pull", ahead.dir, "main");
  writeFileSync(path.join(folderFor(app.dataDir, origin.url), "refs/heads/main.lock"), "");
  await project.fetch();
  expect(await project.placeOf(build)).toBe(b);

  rmSync(folderFor(app.dataDir, origin.url), { recursive: true });
  const c = origin.commit("C");
  await project.fetch();
  expect((await project.shas()).slice(1)).toEqual([b, c]);
  expect(await app.db.triageTask.count({ where: { cause: "rebuild" } })).toBe(0);
});

test.each([[[]], [["--depth=1"]], [["--filter=blob:none"]]])(
  "a checkout cloned with %j is left untouched, even when it is behind",
  async (flags) => {
    const origin = new TestRepository();
    origin.git("config", "uploadpack.allowFilter", "true");
    const [a, b] = [origin.commit("A", { "a.c": "1\n" }), origin.commit("B", { "a.c": "2\n" })];
    const checkout = new TestRepository(...flags, origin.url);
    checkout.commit("Unpushed work", { "b.c": "1\n" });
    const before = fingerprint(checkout.dir);
    const project = await watch(checkout.dir);
    await project.work();
    expect(await project.shas()).toEqual([a, b]);

    const c = origin.commit("C", { "a.c": "3\n" });
    await project.build(c);
    await project.work();
    const d = origin.commit("D", { "a.c": "4\n" });
    await project.fetch();
    expect(await project.shas()).toEqual([a, b, c, d]);
    expect(await project.repository()).toMatchObject({ error: null });
    expect(fingerprint(checkout.dir)).toBe(before);
  },
);

test("a checkout's own commits count where the bots build them, though its remote has moved on", async () => {
  const origin = new TestRepository();
  const a = origin.commit("A");
  const checkout = new TestRepository(origin.url);
  const local = checkout.commit("Downstream");
  origin.commit("Upstream");
  const project = await watch(checkout.dir);
  await project.build(local);
  await project.build("f".repeat(40));
  await project.work();
  await project.fetch();
  expect(await project.shas()).toEqual([a, local]);
});

test("the master's changes give the order until git does", async () => {
  const repo = new TestRepository();
  const [a, b, c] = ["A", "B", "C"].map((name) => repo.commit(name, { "a.c": `${name}\n` }));
  repo.git("revert", "--no-edit", c);
  const d = repo.head;
  const project = await watch(repo.url);
  const builds = [await project.build(a), await project.build(d)];
  await project.change(c, 3);
  await project.change(d, 4, `Revert "C"\n\nThis reverts commit ${c}.`);
  await drainJobs(app, [placeJob]);
  expect(await Promise.all(builds.map(project.placeOf))).toEqual(["missing", d]);
  expect(await app.db.commitLink.findMany()).toMatchObject([{ kind: "reverts", partial: false }]);

  await project.change(a, 1);
  await drainJobs(app, [placeJob]);
  expect(await project.shas()).toEqual([a, c, d]);

  await project.work();
  expect(await project.shas()).toEqual([a, b, c, d]);
  expect(await Promise.all(builds.map(project.placeOf))).toEqual([a, d]);
  expect(await app.db.commit.findFirst({ where: { sha: c } })).toMatchObject({
    subject: "C",
    files: [{ path: "a.c", added: 1, removed: 1 }],
  });
  expect(await app.db.triageTask.findFirst({ where: { cause: "rebuild" } })).toMatchObject({ quiet: true });
});

test("two masters' changes are merged, each in its own order", () => {
  const change = (sourceId, sequence, revision, time) => ({ sourceId, sequence, revision, time: new Date(time) });
  const changes = [
    change(1, 1, "a", 10),
    change(1, 2, "b", 5),
    change(1, 3, "d", 30),
    change(2, 7, "c", 20),
    change(2, 8, "d", 30),
  ];
  expect(orderChanges(changes.reverse())).toEqual(["a", "b", "c", "d"]);
});

test("a repository that cannot be read says why, backs off and recovers", async () => {
  const repo = new TestRepository();
  const project = await watch(`${repo.url}/later`);
  await project.work();
  expect(await project.repository()).toMatchObject({
    failedFetches: 1,
    error: expect.stringMatching(/git ls-remote failed/),
  });
  const a = repo.commit("A");
  await project.build(a);
  await project.work();
  expect(await project.repository()).toMatchObject({ failedFetches: 1 });

  repo.git("clone", "--bare", ".", "later");
  await project.fetch();
  expect(await project.repository()).toMatchObject({ failedFetches: 0, error: null });
  expect(await project.shas()).toEqual([a]);
});
