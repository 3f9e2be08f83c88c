import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import {
  allowForcing,
  cancelBisection,
  forbidForcing,
  getBisection,
  listBisections,
  markProbe,
  startBisection,
  undoProbe,
} from "@/lib/api/bisections";
import { getIncident, listIncidents } from "@/lib/api/incidents";
import { bisectLocally } from "@/lib/cli/bisecting/local";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { LOGIN, startForceable } from "@/lib/testing/master/forceable";
import { COMPILE_ERROR, shellLog } from "@/lib/testing/master/logs";
import { failingTests } from "@/lib/testing/master/model";

const fixture = masterPerTest({ allJobs: true });
const BOT = "slow-bot";
const CULPRIT = 4;
const FAILING = failingTests("LLVM :: Other/widths.ll");
const NOT_BUILDING = {
  result: "failure",
  steps: [{ name: "build", result: "failure", logs: { stdio: shellLog(COMPILE_ERROR) } }],
};

let forceable, source, incident;
const api = (endpoint, input) => fixture.instance.api(endpoint, input);
const sha = (index) => fixture.commits[index];
const isBroken = (revision) => fixture.commits.indexOf(revision) >= CULPRIT;
const build = (index, ending = {}, builder = BOT) => fixture.model.build(builder, { revision: sha(index), ...ending });
const start = (more = {}) => api(startBisection, { id: incident, ...more });
const mark = ({ id, next }, outcome = isBroken(next.sha) ? "fail" : "pass") =>
  api(markProbe, { id, sha: next.sha, outcome });

/** Does what is due, as if the job's pause were over. */
async function later({ id }) {
  await fixture.instance.db.bisection.updateMany({ where: { dueAt: { not: null } }, data: { dueAt: new Date(0) } });
  await fixture.sync();
  return api(getBisection, { id });
}

async function topSuspect() {
  await fixture.instance.finishWork();
  return (await api(getIncident, { id: incident })).suspects[0];
}

beforeEach(async () => {
  build(0);
  build(0, {}, "other-bot");
  build(7, FAILING);
  build(7, FAILING);
  forceable = await startForceable(fixture.master.url, [BOT]);
  source = await fixture.watch({ url: forceable.url });
  incident = (await api(listIncidents, {})).items[0].id;
});

afterEach(() => {
  forceable.close();
  vi.unstubAllEnvs();
});

describe("by hand", () => {
  test("following the advice verifies the culprit and tells the incident; undoing or cancelling takes that back", async () => {
    let bisection = await start();
    expect(bisection.commits.map((commit) => commit.sha)).toEqual(fixture.commits.slice(1));
    expect(bisection.next.command).toContain(bisection.next.sha);
    while (bisection.next) bisection = await mark(bisection);
    expect(bisection).toMatchObject({ state: "verified", culprit: sha(CULPRIT) });
    expect(await topSuspect()).toMatchObject({ commit: { sha: sha(CULPRIT) }, mark: "verified" });

    const proof = bisection.probes.find((probe) => probe.sha === sha(CULPRIT - 1));
    bisection = await api(undoProbe, { id: bisection.id, probeId: proof.id });
    expect(bisection).toMatchObject({ state: "running", culprit: null, next: { sha: sha(CULPRIT - 1) } });
    expect((await topSuspect()).mark).toBeNull();

    expect(await mark(bisection)).toMatchObject({ state: "verified" });
    expect(await api(cancelBisection, { id: bisection.id })).toMatchObject({ state: "cancelled", culprit: null });
    expect((await topSuspect()).mark).toBeNull();
    await expect(mark(bisection)).rejects.toThrow(/cancelled/);
  });

  test("starting twice at once gives one bisection, and a commit outside the range is refused", async () => {
    const [first, second] = await Promise.all([start(), start()]);
    expect(second.id).toBe(first.id);
    expect((await api(listBisections, { id: incident })).items).toHaveLength(1);
    await expect(api(markProbe, { id: first.id, sha: "0".repeat(40), outcome: "fail" })).rejects.toThrow(
      /not in the range/,
    );
  });

  test("the failing bot's later builds count, once each, and another bot's passes do not", async () => {
    const started = await start();
    build(2);
    build(3, NOT_BUILDING);
    build(6, {}, "other-bot");
    await later(started);
    const { probes, commits } = await later(started);
    expect(probes.slice(started.probes.length).map((probe) => [probe.sha, probe.outcome])).toEqual([
      [sha(2), "pass"],
      [sha(3), "skip"],
    ]);
    expect(commits[0].probability + commits[1].probability).toBeLessThan(0.05);
  });

  test("an incident with no known pass cannot be bisected", async () => {
    build(7, NOT_BUILDING, "new-bot");
    await fixture.sync();
    const { id } = (await api(listIncidents, {})).items.find(({ cause }) => cause.kind === "compile-error");
    expect((await api(listBisections, { id })).refusal).toMatch(/No pass is known/);
    await expect(api(startBisection, { id })).rejects.toThrow(/No pass is known/);
  });
});

describe("in a scratch checkout", () => {
  const run = (command) =>
    bisectLocally(fixture.instance.api, { incident, repo: fixture.repository, run: command }, () =>
      start({ mode: "local" }),
    );
  beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => undefined));

  test("a search that was stopped goes on, round a commit that cannot be tested", async () => {
    await expect(run("exit 200")).rejects.toThrow(/gave up/);
    const command = `test $(git rev-parse HEAD) = ${sha(5)} && exit 125; ! grep -q "= ${CULPRIT}" lib/Part4.cpp 2>/dev/null`;
    expect(await run(command)).toMatchObject({ id: 1, state: "verified", culprit: sha(CULPRIT) });
  });

  test.each([
    ["true", /does not fail/],
    ["false", /also fails at the last pass/],
  ])("the command `%s` blames nobody", async (command, summary) => {
    expect(await run(command)).toMatchObject({
      state: "inconclusive",
      culprit: null,
      summary: expect.stringMatching(summary),
    });
  });
});

describe("by forced builds", () => {
  async function startForced({ budget = 10, password = LOGIN.password } = {}) {
    vi.stubEnv("BOTSHERIFF_FORCE_USER", LOGIN.user);
    vi.stubEnv("BOTSHERIFF_FORCE_PASSWORD", password);
    await api(allowForcing, { id: source.id, budget });
    return start({ mode: "forced" });
  }

  /** Lets the master serve its newest request with these builds; by default, with one that tells the truth. */
  function serve(...endings) {
    const request = forceable.requests.at(-1);
    const { revision } = request.params;
    const properties = { reason: ["Narrow down blamelist", "Force Build Form"] };
    const plans = endings.length > 0 ? endings : [isBroken(revision) ? FAILING : {}];
    request.builds ??= plans.map((ending) => fixture.model.build(BOT, { revision, properties, ...ending }));
  }

  async function toTheEnd(started) {
    for (let bisection = await later(started); ; bisection = await later(started)) {
      if (bisection.state !== "running" || bisection.mode !== "forced") return bisection;
      serve();
    }
  }

  test("nothing is forced until it is allowed, with credentials", async () => {
    await expect(start({ mode: "forced" })).rejects.toThrow(/not allowed/);
    await expect(api(allowForcing, { id: source.id, budget: 5 })).rejects.toThrow(/BOTSHERIFF_FORCE_USER/);
    const started = await startForced();
    await api(forbidForcing, { id: source.id });
    expect(await later(started)).toMatchObject({ mode: "manual", error: expect.stringMatching(/no longer allowed/) });
    expect(forceable.requests).toEqual([]);
  });

  test("it finds the culprit, each build counted once, in the form that the master asks for", async () => {
    const { state, culprit, probes, budget } = await toTheEnd(await startForced());
    expect({ state, culprit }).toEqual({ state: "verified", culprit: sha(CULPRIT) });
    expect(budget.used).toBe(forceable.requests.length);
    expect(probes).toHaveLength(3 + budget.used);
    expect(forceable.requests[0].params).toMatchObject({
      reason: "Narrow down blamelist",
      branch: "main",
      builderid: "1",
    });
  });

  test("the budget is kept", async () => {
    expect(await toTheEnd(await startForced({ budget: 1 }))).toMatchObject({
      state: "running",
      error: expect.stringMatching(/budget/),
    });
    expect(forceable.requests).toHaveLength(1);
  });

  test("a wrong password stops it, and is shown nowhere", async () => {
    const bisection = await later(await startForced({ password: "wrong secret" }));
    expect(bisection).toMatchObject({ mode: "manual", error: expect.stringMatching(/401/), budget: { used: 0 } });
    expect(JSON.stringify(bisection)).not.toContain("wrong secret");
  });

  test("a request whose answer was lost is found again, not sent again", async () => {
    forceable.lose = "answer";
    const started = await startForced();
    expect((await later(started)).error).toMatch(/502/);
    await later(started);
    await later(started);
    expect(forceable.requests).toHaveLength(1);
    expect(await toTheEnd(started)).toMatchObject({
      culprit: sha(CULPRIT),
      budget: { used: forceable.requests.length },
    });
  });

  test("one that never arrived is sent again only after a wait", async () => {
    forceable.lose = "request";
    const started = await startForced();
    await later(started);
    await later(started);
    expect(forceable.requests).toEqual([]);
    await fixture.instance.db.probe.updateMany({ data: { createdAt: new Date(0) } });
    expect((await later(started)).budget.used).toBe(2);
    expect(forceable.requests).toHaveLength(1);
  });

  test.each([
    [
      "an unknown revision is no failure",
      [{ result: "failure", steps: [{ name: "checkout", result: "failure" }] }],
      "skip",
    ],
    ["after a lost worker the second build counts", [{ result: "retry" }, FAILING], "fail"],
  ])("%s", async (_, endings, outcome) => {
    const started = await startForced();
    await later(started);
    serve(...endings);
    expect((await later(started)).probes.find(({ origin }) => origin === "forced").outcome).toBe(outcome);
  });

  test("a cancelled bisection forces no more", async () => {
    const started = await startForced();
    await later(started);
    await api(cancelBisection, { id: started.id });
    serve();
    await later(started);
    expect(forceable.requests).toHaveLength(1);
  });
});
