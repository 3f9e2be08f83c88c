import { afterAll, beforeAll, expect, it } from "vitest";
import { incidentOf, readIncidents, shownAndTrue } from "@/e2e/lab/story/compare";
import { truthOf } from "@/e2e/lab/story/story";
import { BUILDERS } from "@/e2e/lab/story/types";
import { getDemo } from "@/lib/api/demo";
import { getRevertPlan } from "@/lib/api/filings";
import { decide } from "@/lib/api/incidents";
import { listIncidentReproductions } from "@/lib/api/reproduction";
import { listSources } from "@/lib/api/sources";
import { createTestInstance } from "@/lib/testing/instance";
import { installDemo } from "./install";

let instance, demo, truth, incidents;

async function start() {
  demo?.close();
  demo = await installDemo(instance);
  truth = truthOf(demo.commits.map(({ sha }) => sha));
  incidents = await readIncidents(instance.api);
}

function expectTruth() {
  const compared = shownAndTrue(incidents, truth);
  expect(compared.shown).toEqual(compared.true);
}

beforeAll(async () => {
  instance = await createTestInstance();
  await start();
});

afterAll(async () => {
  demo?.close();
  await instance.close();
});

it("shows each scripted break as one incident with its culprit first, and blames nobody for the rest", expectTruth);

it("is labelled, and ends now", async () => {
  expect(await instance.api(getDemo, {})).toEqual({ isDemo: true });
  const { lastSeenAt } = incidentOf(incidents, truth, "miscompile");
  expect(Math.abs(Date.now() - Date.parse(lastSeenAt))).toBeLessThan(600_000);
});

it("leaves one incident to revert with its follow-up, and one to bisect", async () => {
  const { id, nextStep } = incidentOf(incidents, truth, "miscompile");
  const { commits, trial } = await instance.api(getRevertPlan, { id });
  expect([nextStep, trial.outcome]).toEqual(["revert-now", "clean"]);
  expect(commits.map(({ commit }) => commit.sha)).toEqual([...truth.miscompile.followUps, truth.miscompile.culprit]);
  expect(incidentOf(incidents, truth, "collapsed").nextStep).toBe("bisect-first");
});

it("offers a recipe for each bot, with the sanitizer bot's last", async () => {
  const { items } = await instance.api(listIncidentReproductions, {
    id: incidentOf(incidents, truth, "miscompile").id,
  });
  expect(items.map(({ builder }) => builder.name)).toHaveLength(4);
  expect(items.at(-1).builder.name).toBe(BUILDERS.sanitizer);
  expect(items.flatMap(({ lacks }) => lacks)).toEqual([]);
  expect(items.map(({ script }) => script).join()).not.toContain("/srv/lab");
});

it("keeps people's decisions on a second run", async () => {
  const { id } = incidentOf(incidents, truth, "collapsed");
  await instance.api(decide, { id, decision: { kind: "claim", owner: "author-1" } });
  await start();
  expectTruth();
  expect(incidentOf(incidents, truth, "collapsed")).toMatchObject({ id, owner: "author-1" });
  expect((await instance.api(listSources, {})).items).toMatchObject([
    { health: "ok", url: expect.stringContaining(demo.url) },
  ]);
});

it("plays anew days later", async () => {
  const before = truth.miscompile.culprit;
  await instance.db.setting.update({ where: { key: "demo.endedAt" }, data: { value: 1 } });
  await start();
  expectTruth();
  expect(truth.miscompile.culprit).not.toBe(before);
});

it("refuses a data folder that holds real sources", async () => {
  await instance.db.setting.delete({ where: { key: "demo.endedAt" } });
  await expect(installDemo(instance)).rejects.toThrow("holds real sources");
  expect(await instance.api(getDemo, {})).toEqual({ isDemo: false });
});
