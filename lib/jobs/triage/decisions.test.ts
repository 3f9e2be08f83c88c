import { beforeEach, expect, it } from "vitest";
import { decide, getIncident, listIncidents, rebuildIncidents, undoDecision } from "@/lib/api/incidents";
import { forgetBuilds, prepareToPrune, prunableBuildIds } from "@/lib/db/incidents/retention";
import { deleteSource } from "@/lib/db/sources";
import { instancePerTest } from "@/lib/testing/instance";
import { Scenario } from "@/lib/testing/scenario";
import { assertion } from "@/lib/testing/tool-output";

const instance = instancePerTest();
const GVN = "llvm/lib/Transforms/Scalar/GVN.cpp";
const SEMA = "clang/lib/Sema/SemaCast.cpp";
const [LOAD, STORE, CAST] = [
  "LLVM :: Transforms/GVN/load.ll",
  "LLVM :: Transforms/GVN/store.ll",
  "Clang :: Sema/cast.c",
];
const inGvn = assertion("llvm::GVNPass::processLoad", GVN);
const failing = { tests: { [LOAD]: inGvn, [STORE]: inGvn, [CAST]: assertion("clang::Sema::CheckCast", SEMA, "Type") } };

const tomorrow = new Date(Date.now() + 86_400_000).toISOString();

let s: Scenario, gvn: number, sema: number;
const read = (id) => instance.api(getIncident, { id });
const act = (id, decision) => instance.api(decide, { id, decision });
const undo = ({ decisionId }) => instance.api(undoDecision, { id: decisionId });
const listed = async (query = {}) => (await instance.api(listIncidents, query)).items.map(({ id }) => id);
const buildAll = (spec) => ["a", "b"].forEach((bot) => s.build(bot, s.commits.length - 1, spec));

async function rebuild() {
  await instance.api(rebuildIncidents, {});
  await instance.finishWork();
}

/** Another round of failing builds, and then everything derived again. */
async function triageAgain() {
  s.others();
  buildAll(failing);
  await s.play();
  await rebuild();
}

beforeEach(async () => {
  s = await Scenario.start(instance);
  s.others();
  buildAll({});
  s.commit({ subject: "[GVN] Forward wider loads", files: [GVN], hunks: ["GVNPass::processLoad"] });
  s.commit({ subject: "[Sema] Check casts earlier", files: [SEMA], hunks: ["Sema::CheckCast"] });
  buildAll(failing);
  [sema, gvn] = (await s.incidents()).map(({ id }) => id);
});

it("keeps a claim, note, snooze and bug, and undoes each to what was before", async () => {
  expect(await listed()).toEqual([gvn, sema]);
  await act(gvn, { kind: "claim", owner: "author-1" });
  const made = [
    await act(gvn, { kind: "claim", owner: "author-2" }),
    await act(gvn, { kind: "note", text: "<b>Looking</b>" }),
    await act(gvn, { kind: "snooze", until: tomorrow }),
    await act(gvn, { kind: "link-bug", url: "https://bugs.example.com/1" }),
  ];
  await triageAgain();
  expect(await read(gvn)).toMatchObject({
    owner: "author-2",
    bugUrl: "https://bugs.example.com/1",
    snoozedUntil: tomorrow,
  });
  expect([await listed(), await listed({ owner: "Author-2" }), await listed({ unclaimed: true })]).toEqual([
    [sema, gvn],
    [gvn],
    [sema],
  ]);
  for (const decision of made) await undo(decision);
  const incident = await read(gvn);
  expect(incident).toMatchObject({ owner: "author-1", bugUrl: null, snoozedUntil: null });
  expect(incident.decisions.map(({ note, undone }) => [note, undone !== null])).toEqual([
    [null, false],
    [null, true],
    ["<b>Looking</b>", true],
    [null, true],
    [null, true],
  ]);
  await expect(undo(made[0])).rejects.toThrow("already undone");
});

it.each([
  ["mark-flaky", undefined, { tab: "flaky", topSuspect: null, nextStep: "not-a-commit" }],
  [
    "confirm-suspect",
    2,
    { topSuspect: { commit: { position: 2 } }, suspects: [{ mark: "confirmed" }, { probability: 0 }] },
  ],
  [
    "clear-suspect",
    1,
    { nextStep: "bisect-first", suspects: [{ mark: null }, { mark: "cleared", commit: { position: 1 } }] },
  ],
])("shows %s in the next read, keeps it and undoes it", async (kind, position, expected) => {
  const decision = await act(gvn, { kind, sha: position && s.sha(position).slice(0, 10) });
  expect(await read(gvn)).toMatchObject(expected);
  await triageAgain();
  expect(await read(gvn)).toMatchObject(expected);
  await undo(decision);
  expect(await read(gvn)).toMatchObject({
    tab: "open",
    nextStep: "revert-now",
    topSuspect: { commit: { position: 1 } },
  });
});

it("redirects a merged id, and parts the two again on undo", async () => {
  await act(sema, { kind: "claim", owner: "author-1" });
  const merge = await act(sema, { kind: "merge", into: gvn });
  expect([merge.incidentId, await listed()]).toEqual([gvn, [gvn]]);
  await triageAgain();
  expect(await read(sema)).toMatchObject({
    id: gvn,
    testCount: 3,
    owner: "author-1",
    decisions: [{ kind: "claim" }, { kind: "merge" }],
  });
  await expect(act(gvn, { kind: "merge", into: sema })).rejects.toThrow("into itself");
  expect(await undo(merge)).toEqual({ incidentId: sema });
  expect([await read(sema), await read(gvn)]).toMatchObject([
    { id: sema, testCount: 1, owner: "author-1" },
    { testCount: 2, owner: null },
  ]);
  expect(await instance.db.incidentEvent.count({ where: { quiet: false } })).toBe(2);
});

it.each([
  ["tests", { testCount: 1, builderCount: 2 }],
  ["builderIds", { testCount: 2, builderCount: 1 }],
])("splits by %s, and leads the new id back on undo", async (by, half) => {
  const chosen = { tests: [STORE], builderIds: [(await read(gvn)).builders[0].id] }[by];
  const split = await act(gvn, { kind: "split", [by]: chosen });
  const halves = async () => [await read(gvn), await read(split.incidentId)];
  expect(await halves()).toMatchObject([half, { ...half, id: split.incidentId }]);
  await triageAgain();
  expect(await halves()).toMatchObject([half, { ...half, id: split.incidentId }]);
  await undo(split);
  expect(await halves()).toMatchObject([{ testCount: 2, builderCount: 2 }, { id: gvn }]);
  expect(await instance.db.incidentEvent.count({ where: { quiet: false } })).toBe(2);
});

it("undoes a split only after the merge of its part", async () => {
  const split = await act(gvn, { kind: "split", tests: [STORE] });
  const merge = await act(split.incidentId, { kind: "merge", into: sema });
  expect([await read(gvn), await read(sema)]).toMatchObject([{ testCount: 1 }, { testCount: 2 }]);
  await expect(undo(split)).rejects.toThrow("first");
  await undo(merge);
  await undo(split);
  expect([await listed(), (await read(gvn)).testCount]).toEqual([[gvn, sema], 2]);
});

it("refuses what makes no sense, and records none of it", async () => {
  const refusals = [
    [gvn, { kind: "split", tests: [CAST] }, "Choose"],
    [gvn, { kind: "split", tests: [LOAD, STORE] }, "leave nothing"],
    [gvn, { kind: "merge", into: 999 }, "not found"],
    [gvn, { kind: "confirm-suspect", sha: "0123456789" }, "No commit"],
    [gvn, { kind: "link-bug", url: "javascript:alert(1)" }, "url"],
    [gvn, { kind: "snooze", until: "2001-01-01T00:00:00Z" }, "future"],
    [gvn, { kind: "snooze", until: "9999-12-31T23:00:00-10:00" }, "within a year"],
    [999, { kind: "claim" }, "not found"],
  ];
  for (const [id, decision, message] of refusals) await expect(act(id, decision)).rejects.toThrow(message);
  expect(await instance.db.decision.count()).toBe(0);
});

it("keeps ids and tells nobody when a re-parse changes every signature", async () => {
  await instance.db.$executeRaw`UPDATE "Failure" SET signature = signature || '-new'`;
  await rebuild();
  expect([await listed(), (await read(gvn)).failure.signature]).toEqual([[gvn, sema], expect.stringMatching(/-new$/)]);
  expect(await instance.db.incidentEvent.count()).toBe(2);
});

it("freezes an ended incident, keeps its evidence, and does not open it again", async () => {
  const { db } = instance;
  for (let round = 0; round < 3; round++) buildAll(s.others() && { tests: { [CAST]: failing.tests[CAST] } });
  await s.play();
  const before = await read(gvn);
  await prepareToPrune(db, s.branchId, new Date());
  await instance.finishWork();
  expect(await prunableBuildIds(db, new Date(), 100)).toEqual([]);
  for (let round = 0; round < 2; round++) buildAll(s.others() && {});
  await s.play();
  await prepareToPrune(db, s.branchId, new Date());
  await instance.finishWork();
  const ids = await prunableBuildIds(db, new Date(), 100);
  await forgetBuilds(db, ids);
  await db.build.deleteMany({ where: { id: { in: ids } } });
  expect(await db.build.count()).toBe(3);
  await rebuild();
  expect(await listed({ tab: "all" })).toEqual([sema, gvn]);
  expect(await read(gvn)).toMatchObject({
    frozen: true,
    evidence: before.evidence,
    suspects: before.suspects,
    ending: before.ending,
  });
  await act(gvn, { kind: "note", text: "For the record" });
  await expect(act(gvn, { kind: "mark-flaky" })).rejects.toThrow("frozen");
});

it("ends the incidents of a source that is removed", async () => {
  await instance.db.source.create({
    data: { name: "other", kind: "upload", repositoryId: s.source.repositoryId, branch: "main" },
  });
  await deleteSource(instance, s.source.id);
  await instance.finishWork();
  expect([await listed(), await read(gvn)]).toMatchObject([[], { status: "Its builds were removed", frozen: true }]);
});
