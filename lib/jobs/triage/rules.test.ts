import { beforeEach, describe, expect, it } from "vitest";
import { getIncident, getIncidentGrid, listIncidents, listIncidentTests, rebuildIncidents } from "@/lib/api/incidents";
import { flakeRates, incidentsOfBuilds } from "@/lib/db/incidents/lookups";
import { instancePerTest } from "@/lib/testing/instance";
import { Scenario } from "@/lib/testing/scenario";
import {
  assertion,
  compileError,
  DISK_FULL,
  FAILED_FETCH,
  HANG,
  mismatch,
  OUT_OF_MEMORY,
} from "@/lib/testing/tool-output";

const instance = instancePerTest();
let s: Scenario;
beforeEach(async () => void (s = await Scenario.start(instance)));

const GVN = "llvm/lib/Transforms/Scalar/GVN.cpp";
const SEMA = "clang/lib/Sema/SemaCast.cpp";
const gvnTest = { "LLVM :: Transforms/GVN/load.ll": assertion("llvm::GVNPass::processLoad", GVN) };
const semaTest = { "Clang :: Sema/cast.c": assertion("clang::Sema::CheckCast", SEMA, "Type") };
const [gvn, sema, both] = [{ tests: gvnTest }, { tests: semaTest }, { tests: { ...gvnTest, ...semaTest } }];
const breakGvn = () =>
  s.commit({ subject: "[GVN] Forward wider loads", files: [GVN], hunks: ["GVNPass::processLoad"] });
const breakSema = () => s.commit({ subject: "[Sema] Check casts earlier", files: [SEMA], hunks: ["Sema::CheckCast"] });
const all = (bots, position, spec?) => [...bots].forEach((bot) => s.build(bot, position, spec));
const top = (incident) => incident.topSuspect?.commit.position ?? null;
const rangeOf = ({ range }) => [range.lastPass?.position ?? null, range.firstFailure?.position ?? null];
const codes = ({ recommendation }) => recommendation.reasons.map(({ code }) => code);
const events = async () =>
  (await instance.db.incidentEvent.findMany({ orderBy: { id: "asc" } })).map(
    ({ kind, quiet }) => `${kind}${quiet ? " quietly" : ""}`,
  );

/** One build of each commit: F fails, and anything else passes. */
function run(bot, results, failing = gvn) {
  for (const result of results) s.build(bot, s.others(), result === "F" ? failing : {});
}

describe("incidents", () => {
  it("keeps its id when a slow bot's failure of more tests joins it and then proves to be another", async () => {
    all("abc", s.others());
    const culprit = breakGvn();
    s.build("a", culprit, gvn);
    run("a", "FF");
    const [{ id }] = await s.incidents();
    const [before, later] = [s.others(), s.others()];
    const failing = (name) => [`LLVM :: Transforms/GVN/${name}.ll`, assertion("llvm::GVNPass::hoist", GVN, "Depth")];
    const neighbours = { tests: Object.fromEntries(["one", "two", "three"].map(failing)) };
    s.build("b", later, neighbours);
    expect(await s.incidents()).toMatchObject([{ id, builderCount: 2 }]);
    s.build("c", before);
    s.build("c", later, neighbours);
    const incidents = await s.incidents();
    expect([incidents.length, top(incidents.find((one) => one.id === id))]).toEqual([2, culprit]);
  });

  it("opens a new one for a new failure on a red bot", async () => {
    s.build("a", s.others());
    const first = breakGvn();
    s.build("a", first, gvn);
    const second = breakSema();
    s.build("a", second, both);
    const incidents = await s.incidents();
    expect(incidents.map((one) => [top(one), rangeOf(one)])).toEqual([
      [first, [0, 1]],
      [second, [1, 2]],
    ]);
    const { id } = await instance.db.build.findFirstOrThrow({ where: { position: second } });
    const shown = (await incidentsOfBuilds(instance.db, [id]))[id];
    expect(shown.map(({ incidentId, isNew }) => [incidentId, isNew]).sort()).toEqual([
      [incidents[0].id, false],
      [incidents[1].id, true],
    ]);
  });

  it("keeps two breaks in one range apart", async () => {
    all("ab", s.others());
    const culprits = [breakGvn(), breakSema()];
    all("ab", s.others(), both);
    expect((await s.incidents()).map(top).sort()).toEqual(culprits);
  });

  it("makes one of 300 tests, seen as an assertion on some bots and as mismatches on others", async () => {
    const files = Array.from({ length: 300 }, (_, n) => `CodeGen/Target${n % 7}/case-${n}.ll`);
    const failing = (output) => ({ tests: Object.fromEntries(files.map((file) => [`LLVM :: ${file}`, output(file)])) });
    all("abcd", s.others());
    s.others(3);
    const culprit = breakGvn();
    all(
      "ab",
      s.others(),
      failing((file) => mismatch(`llvm/test/${file}`)),
    );
    expect(await s.incidents()).toHaveLength(1);
    all(
      "cd",
      s.others(),
      failing(() => assertion("llvm::GVNPass::processLoad", GVN)),
    );
    const [incident, ...others] = await s.incidents();
    expect([others, top(incident)]).toEqual([[], culprit]);
    expect(incident).toMatchObject({
      testCount: 300,
      builderCount: 4,
      signatureCount: 301,
      cause: { kind: "assertion" },
    });
    const page = await instance.api(listIncidentTests, { id: incident.id, limit: 500 });
    const rest = await instance.api(listIncidentTests, { id: incident.id, limit: 500, cursor: page.next });
    expect([page.items.length, rest.items.length, rest.next]).toEqual([500, 100, null]);
  });

  it("makes two of one signature with disjoint ranges", async () => {
    all("ab", s.others());
    s.build("a", s.others(), gvn);
    s.build("b", s.others());
    all("ab", s.others(), gvn);
    expect((await s.incidents()).map(rangeOf)).toEqual([
      [0, 1],
      [2, 3],
    ]);
  });

  it("follows a bot that has been red for long, as it would one that has not", async () => {
    s.build("a", s.others());
    breakGvn();
    for (const spec of [gvn, gvn, gvn, both, both, gvn]) {
      s.build("a", s.others(101), spec);
      await s.play();
    }
    const followed = await s.incidents();
    expect(followed.map(({ bots, state }) => [bots[0].failureCount, state])).toEqual([
      [6, "failing"],
      [2, "ended"],
    ]);
    await instance.api(rebuildIncidents, {});
    await instance.finishWork();
    expect(await s.incidents()).toEqual(followed);
  });

  it("sorts the worst first, and filters", async () => {
    all("abc", s.others());
    s.build("a", breakGvn(), gvn);
    all("bc", s.others());
    all("abc", breakSema(), sema);
    s.build("a", s.others(), both);
    await s.play();
    const tests = async (query) => (await instance.api(listIncidents, query)).items.map(({ cause }) => cause.test);
    const [gvnName, semaName] = Object.keys(both.tests);
    expect((await tests({}))[0]).toBe(semaName);
    expect(await tests({ q: "CHECKCAST" })).toEqual([semaName]);
    expect(await tests({ author: "author-3@" })).toEqual([semaName]);
    expect(await tests({ test: gvnName, tab: "all" })).toContain(gvnName);
    expect(await tests({ q: "%" })).toEqual([]);
    await expect(tests({ cursor: "x" })).rejects.toThrow("cursor");
  });
});

describe("ranges", () => {
  it("are narrowed by bots that fail, and not by those that never do", async () => {
    s.others(10);
    s.build("a", 0);
    s.build("b", 3);
    s.build("spared", 5);
    s.build("a", 7, gvn);
    s.build("b", 9, gvn);
    expect((await s.incidents()).map(rangeOf)).toEqual([[3, 7]]);
  });

  it("take no pass from a build that did not get as far as the test", async () => {
    s.build("a", s.others());
    const culprit = breakGvn();
    s.build("a", s.commit({ subject: "[Sema] Rename", files: [SEMA] }), { compile: compileError(SEMA) });
    s.build("a", s.others(), gvn);
    s.build("a", s.others(), { compile: DISK_FULL });
    const incident = (await s.incidents()).find(({ cause }) => cause.kind === "assertion");
    expect([rangeOf(incident), top(incident), incident.state, incident.bots[0].state]).toEqual([
      [0, 3],
      culprit,
      "failing",
      "masked",
    ]);
    const { commits, rows } = await instance.api(getIncidentGrid, { id: incident.id });
    expect(commits.map(({ inRange }) => inRange)).toEqual([false, true, true, true, false]);
    expect(rows[0].cells.map(({ column, outcome }) => `${column} ${outcome}`)).toEqual([
      "0 pass",
      "2 unknown",
      "3 fail",
      "4 unknown",
    ]);
  });

  it("follow git's order when a forced build lands in the past", async () => {
    s.others(6);
    s.build("a", 0);
    s.build("a", 5, gvn);
    await s.play();
    s.build("a", 2);
    s.build("a", 3, gvn);
    expect(await s.incidents()).toMatchObject([
      { id: 1, state: "failing", range: { size: 1, firstFailure: { position: 3 } } },
    ]);
  });

  it("are open with no known pass, and blame nobody", async () => {
    all("ab", breakGvn(), gvn);
    const [incident] = await s.incidents();
    expect([rangeOf(incident), incident.suspects, incident.nextStep, codes(incident)]).toEqual([
      [null, 0],
      [],
      "bisect-first",
      ["open-range"],
    ]);
  });

  it("of one commit prove nothing if the host compiler changed too", async () => {
    s.build("a", s.others(), { facts: { hostCompiler: "GNU 12" } });
    const broken = { compile: compileError(SEMA), facts: { hostCompiler: "GNU 13" } };
    run("a", "FF", broken);
    const [incident] = await s.incidents();
    expect(incident.otherChanges).toMatchObject([{ kind: "host-compiler", probability: expect.closeTo(1, 0) }]);
    expect([incident.nextStep, codes(incident)]).toEqual([
      "bisect-first",
      expect.arrayContaining(["environment-changed"]),
    ]);
  });

  it("do not let a commit that enables the test be reverted for it", async () => {
    s.build("a", s.others());
    all(
      "aa",
      s.commit({
        subject: "[GVN] Run a test",
        files: [{ path: "llvm/test/Transforms/GVN/load.ll", tests: "enables" }],
      }),
      gvn,
    );
    const [incident] = await s.incidents();
    expect(incident.topSuspect.probability).toBeLessThan(0.5);
    expect(codes(incident)).toContain("exposed-by-enabling");
  });
});

describe("flakes and machines", () => {
  const classes = async () => (await s.incidents()).map((one) => [one.class, top(one)]);

  it("takes a pass and a failure at one commit for a flake", async () => {
    s.build("a", s.others());
    const position = breakGvn();
    s.build("a", position, gvn);
    s.build("a", position);
    expect(await classes()).toEqual([["flaky", null]]);
  });

  it("knows a flake again at once, and counts it against the builder", async () => {
    run("a", "..F...F...");
    s.build("a", breakGvn(), gvn);
    expect([await classes(), await events()]).toEqual([[["flaky", null]], []]);
    const { id } = await instance.db.builder.findFirstOrThrow();
    expect((await flakeRates(instance.db, [id])).get(id)).toEqual({ rate: 3 / 11, builds: 11 });
  });

  it("leaves an incident its id when a flake that had joined it is recognised", async () => {
    const flake = { tests: { "LLVM :: Transforms/GVN/timer.ll": mismatch("llvm/test/Transforms/GVN/timer.ll") } };
    run("b", ".FFF..", flake);
    s.build("a", s.commits.length - 1);
    await s.play();
    const culprit = breakGvn();
    s.build("a", culprit, { compile: compileError(GVN) });
    const { id } = (await s.incidents()).find(({ failure }) => failure.kind === "compile-error");
    s.build("b", culprit, flake);
    expect((await s.incidents()).find((one) => one.id === id)).toMatchObject({ builderCount: 2 });
    s.build("b", culprit);
    await s.play();
    const { failure, builderCount } = await instance.api(getIncident, { id });
    expect([failure.kind, builderCount]).toEqual(["compile-error", 1]);
  });

  it("tells a real break of a flaky test from its flakes", async () => {
    all("bc", s.others());
    run("a", ".F....F....");
    all("bc", s.others());
    const culprit = breakGvn();
    for (let round = 0; round < 3; round++) all("abc", s.others(), gvn);
    expect(await classes()).toEqual([
      ["flaky", null],
      ["regression", culprit],
    ]);
  });

  it("takes a sharp onset for a regression, whose range reaches past the last pass", async () => {
    run("a", ".".repeat(40));
    const culprit = breakGvn();
    run("a", "..F.FF.F.F.");
    expect(await classes()).toEqual([["intermittent", culprit]]);
    s.revert(culprit);
    run("a", "..");
    expect(await s.incidents()).toMatchObject([{ status: "Revert landed, waiting for enough passes" }]);
    run("a", ".".repeat(12));
    expect(await s.incidents()).toMatchObject([{ ending: { kind: "reverted" } }]);
  });

  it("blames the machine for a full disk, and the network once for all bots", async () => {
    all("abc", s.others());
    all("ab", breakGvn(), { compile: DISK_FULL });
    all("abc", null, { compile: FAILED_FETCH });
    await s.play();
    all("abc", s.others());
    const incidents = await s.incidents();
    expect(incidents.map((one) => [one.class, one.builderCount, one.status, top(one)])).toEqual(
      [1, 1, 3].map((bots) => ["infrastructure", bots, "Recovered", null]),
    );
    expect(await events()).toEqual([]);
  });

  it.each([OUT_OF_MEMORY, HANG])(
    "takes it for a regression only when it starts on several workers: %s",
    async (compile) => {
      all("abc", s.others());
      const culprit = breakGvn();
      all("aa", culprit, { compile });
      expect(await classes()).toEqual([["infrastructure", null]]);
      all("bc", culprit, { compile });
      expect(await classes()).toEqual([["regression", culprit]]);
    },
  );

  it("blames a worker if the builder's others pass", async () => {
    for (const worker of "xyxyxyx") s.build("a", s.others(), { worker, ...(worker === "y" && gvn) });
    expect(await s.incidents()).toMatchObject([
      { class: "infrastructure", classReasons: [expect.stringContaining("only on y")], suspects: [] },
    ]);
  });

  it("blames the build folder if a clean build passes", async () => {
    run("a", ".FF", { compile: compileError(SEMA) });
    s.build("a", 2, { facts: { clean: "true" } });
    expect(await s.incidents()).toMatchObject([
      { class: "stale-build", tab: "infrastructure", state: "ended", suspects: [] },
    ]);
  });
});

describe("endings", () => {
  it("waits for slow bots after a fix, and tells once of the start and once of the end", async () => {
    all("abcd", s.others());
    const culprit = breakGvn();
    all("abcd", culprit, gvn);
    expect(await s.incidents()).toMatchObject([{ nextStep: "revert-now", recommendation: { sha: s.sha(culprit) } }]);
    const fix = s.commit({ subject: "[GVN] Check the width", files: [GVN] });
    s.build("a", fix);
    expect(await s.incidents()).toMatchObject([{ status: "Fix landed, waiting for 3 slow bots", nextStep: "wait" }]);
    all("bcd", s.others(5));
    expect(await s.incidents()).toMatchObject([{ tab: "ended", ending: { kind: "fixed", commit: { position: fix } } }]);
    expect(await events()).toEqual(["opened", "ended"]);
  });

  it("tells nobody of a backfill", async () => {
    s.build("a", s.others(), { backfilled: true });
    all("aa", breakGvn(), { ...gvn, backfilled: true });
    await s.play();
    s.build("a", s.others(), gvn);
    await s.play();
    expect(await events()).toEqual(["opened quietly"]);
  });

  it("links a recurrence, also where a slow bot never saw the revert", async () => {
    all("ab", s.others());
    const culprit = breakGvn();
    all("ab", culprit, gvn);
    const revert = s.revert(culprit);
    expect(await s.incidents()).toMatchObject([
      { status: "Revert landed, waiting for 2 slow bots", recommendation: { sha: s.sha(revert) } },
    ]);
    s.build("a", revert);
    const reland = s.commit({
      subject: 'Reland "[GVN] Forward wider loads"',
      files: [GVN],
      hunks: ["GVNPass::processLoad"],
    });
    all("ab", reland, gvn);
    const [first, second, ...others] = await s.incidents();
    expect(others).toEqual([]);
    expect(first).toMatchObject({
      ending: { kind: "reverted", commit: { position: revert } },
      links: [{ kind: "recurred-as", id: second.id }],
    });
    expect([top(second), second.builderCount, second.links]).toMatchObject([
      reland,
      2,
      [{ kind: "recurrence-of", id: first.id }],
    ]);
  });

  it("ranks again when it outlives the revert of its suspect", async () => {
    s.build("a", s.others());
    const other = s.commit({ subject: "[IR] Widen loads", files: ["llvm/lib/IR/Instructions.cpp"] });
    const innocent = breakGvn();
    s.build("a", innocent, gvn);
    s.build("a", s.revert(innocent), gvn);
    const [incident] = await s.incidents();
    expect([incident.status, incident.nextStep]).toEqual(["Still failing after the revert", "bisect-first"]);
    expect(incident.suspects.map(({ commit, mark }) => [commit.position, mark])).toEqual([
      [other, null],
      [innocent, "outlived"],
    ]);
  });

  it("does not call it fixed when a folder's tests were turned off", async () => {
    s.build("a", s.others());
    all("aa", breakGvn(), gvn);
    const off = s.commit({
      subject: "Tidy",
      files: [{ path: "llvm/test/Transforms/GVN/lit.local.cfg", tests: "disables" }],
    });
    s.build("a", s.others());
    const [incident] = await s.incidents();
    expect(incident).toMatchObject({
      ending: { kind: "test-disabled", commit: { position: off } },
      bots: [{ state: "masked", nextPass: null }],
    });
    expect(codes(incident)).toEqual(["test-disabled"]);
    const { rows } = await instance.api(getIncidentGrid, { id: incident.id });
    expect(rows[0].cells.map(({ outcome }) => outcome)).toEqual(["pass", "fail", "unknown"]);
  });
});

describe("the next step", () => {
  it("is not a revert on the word of a silent builder alone", async () => {
    await s.tag("a", ["silent"]);
    all("ab", s.others());
    const culprit = breakGvn();
    all("aa", culprit, gvn);
    expect((await s.incidents()).map(codes)).toEqual([["untrusted-builders", "likely-suspect"]]);
    s.build("b", culprit, gvn);
    expect(await s.incidents()).toMatchObject([{ nextStep: "revert-now" }]);
  });

  it("is not a revert while a few bots have failed once each and most pass", async () => {
    all("abcde", s.others());
    const culprit = breakGvn();
    all("ab", culprit, gvn);
    expect(await s.incidents()).toMatchObject([{ nextStep: "revert-now" }]);
    all("cde", culprit);
    expect((await s.incidents()).map((one) => [one.nextStep, codes(one)[0]])).toEqual([["bisect-first", "seen-once"]]);
    s.build("a", s.others(), gvn);
    expect(await s.incidents()).toMatchObject([{ nextStep: "revert-now" }]);
  });

  it.each([
    ["went away by itself", () => s.others(), "bisect-first"],
    ["was reverted", (first) => s.revert(first), "revert-now"],
  ])("weighs a failure that comes back soon after it %s", async (_, end, nextStep) => {
    s.build("a", s.others());
    const first = breakGvn();
    run("a", "FFF");
    end(first);
    run("a", "...");
    s.build("a", breakGvn(), gvn);
    run("a", "FFFFF");
    const latest = (await s.incidents()).at(-1);
    expect([latest.class, latest.nextStep]).toEqual(["regression", nextStep]);
  });

  it("is to ask the author once much has been built on the change", async () => {
    all("ab", s.others());
    all("ab", breakGvn(), gvn);
    for (let n = 0; n < 5; n++) s.commit({ subject: `[GVN] Step ${n}`, files: [GVN] });
    const [incident] = await s.incidents();
    expect([incident.nextStep, codes(incident)[0]]).toEqual(["ask-author", "much-depends-on-it"]);
  });
});
