import { expect, test } from "vitest";
import { instancePerTest } from "@/lib/testing/instance";
import { scoreFleet } from "./score";
import { simulate } from "./simulate";
import { SHORT_TRIAL, WHOLE_TRIAL } from "./sizes";

const instance = instancePerTest();
const [sizes, leastCases] = process.env.LONG_TESTS ? [WHOLE_TRIAL, 1000] : [[SHORT_TRIAL], 20];

const TARGETS = {
  breaksThatAreOneIncident: 0.95,
  breaksThatHaveARange: 0.97,
  rangesThatHoldTheCulprit: 0.99,
  flakesAndOutagesThatBlameNobody: 0.99,
  revertsThatNameTheCulprit: 0.995,
  breaksThatGetARevert: 0.7,
};

test("a seed gives the same fleet each time", () => {
  const small = { ...SHORT_TRIAL, commits: 100 };
  expect(simulate(small, 1e12)).toEqual(simulate(small, 1e12));
  expect(simulate({ ...small, seed: 2 }, 1e12).commits).not.toEqual(simulate(small, 1e12).commits);
});

test("triage of a simulated fleet meets its targets", async () => {
  const fleets = [];
  for (const size of sizes) {
    await instance.reset();
    fleets.push(await scoreFleet(instance, simulate(size), 4));
  }
  for (const [measure, target] of Object.entries(TARGETS)) {
    const of = fleets.reduce((sum, figures) => sum + figures[measure].of, 0);
    const misses = fleets.flatMap((figures) => figures[measure].misses);
    const share = 1 - misses.length / of;
    // The short trial has too few cases to tell a share to better than this: two standard errors.
    const margin = process.env.LONG_TESTS ? 0 : 2 * Math.sqrt((target * (1 - target)) / of);
    expect.soft(of, `cases of ${measure}`).toBeGreaterThanOrEqual(leastCases);
    expect.soft(share, [measure, ...misses.slice(0, 10)].join("\n")).toBeGreaterThanOrEqual(target - margin);
  }
});
