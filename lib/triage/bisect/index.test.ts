import { range, sum } from "es-toolkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assess, BASE } from ".";
import { judgeBuild } from "./judge";
import { trialsOf } from "./trials";

const STEADY = { runs: 5, failed: 5 };
const even = (size) => range(size).map(() => 1 / size);

function searchOf(priors, more = {}) {
  const trials = [
    { index: BASE, outcome: "pass", fresh: false },
    { index: priors.length - 1, outcome: "fail", fresh: false },
  ];
  return { priors, sightings: STEADY, doubt: 0.15, trials, ...more };
}

/** Follows the search's advice until it ends. */
function follow(search, outcomeAt) {
  const trials = [...search.trials];
  for (const probed = []; probed.length < 1000;) {
    const { step } = assess({ ...search, trials });
    if (step.kind !== "probe") return { step, probed, trials };
    probed.push(step.index);
    trials.push({ index: step.index, outcome: outcomeAt(step.index), fresh: true });
  }
  throw new Error("The search does not end.");
}

const brokenFrom = (culprit) => (index) => (index >= culprit ? "fail" : "pass");
const priors = fc.array(fc.double({ min: 1e-3, max: 1, noNaN: true }), { minLength: 1, maxLength: 20 });
const withCulprit = priors.chain((given) => fc.tuple(fc.constant(given), fc.nat(given.length - 1)));

describe("a steady failure", () => {
  test("whatever the priors, the culprit is found, seen to fail, and its parent to pass", () => {
    fc.assert(
      fc.property(withCulprit, ([given, culprit]) => {
        const { step, trials } = follow(searchOf(given), brokenFrom(culprit));
        expect(step).toEqual({ kind: "verified", index: culprit });
        expect(trials).toContainEqual(expect.objectContaining({ index: culprit, outcome: "fail" }));
        expect(trials).toContainEqual(expect.objectContaining({ index: culprit - 1, outcome: "pass" }));
      }),
    );
  });

  test("a strong suspect takes two builds, and no suspect a logarithmic number", () => {
    expect(follow(searchOf(even(20).with(7, 5)), brokenFrom(7)).probed.sort()).toEqual([6, 7]);
    expect(follow(searchOf(even(500)), brokenFrom(123)).probed.length).toBeLessThanOrEqual(10);
  });

  test("the fleet's builds narrow the range, but alone verify nothing", () => {
    const search = searchOf(even(20));
    search.trials.push({ index: 9, outcome: "pass", fresh: false }, { index: 10, outcome: "fail", fresh: false });
    expect(assess(search).step.kind).toBe("probe");
    expect(follow(search, brokenFrom(10)).probed.sort()).toEqual([10, 9]);
  });

  test.each([
    ["pass", "not-reproduced"],
    ["fail", "fails-before-range"],
    ["skip", "hidden"],
  ])("a machine on which every probe is a %s blames nobody", (outcome, kind) => {
    fc.assert(
      fc.property(priors, (given) => follow(searchOf(given), () => outcome).step.kind === kind),
      { numRuns: 30 },
    );
  });

  test("skipped commits are tried once, and either get round or leave the culprit among those named", () => {
    fc.assert(
      fc.property(
        withCulprit,
        fc.uniqueArray(fc.integer({ min: BASE, max: 19 }), { maxLength: 6 }),
        ([given, culprit], skipped) => {
          const outcomeAt = (index) => (skipped.includes(index) ? "skip" : brokenFrom(culprit)(index));
          const { step, probed } = follow(searchOf(given), outcomeAt);
          for (const index of skipped) expect(probed.filter((each) => each === index).length).toBeLessThanOrEqual(1);
          if (!skipped.includes(culprit) && !skipped.includes(culprit - 1)) expect(step.kind).toBe("verified");
          if (step.kind === "verified") expect(step.index).toBe(culprit);
          else expect(range(step.first, step.last + 1)).toContain(culprit);
        },
      ),
    );
  });
});

describe("an intermittent failure", () => {
  const HALF = { runs: 10, failed: 5 };

  test("one pass of the parent does not verify", () => {
    const search = searchOf(even(4), { sightings: HALF });
    search.trials.push({ index: 2, outcome: "fail", fresh: true }, { index: 1, outcome: "pass", fresh: true });
    expect(assess(search).step.kind).toBe("probe");
    expect(assess(search).failRate).toBeLessThan(0.6);
  });

  test("repeats find the culprit nearly always", () => {
    const coins = fc.sample(fc.noBias(fc.boolean()), 20_000);
    const found = range(100).filter((run) => {
      const culprit = run % 10;
      const { step } = follow(searchOf(even(10), { sightings: HALF }), (index) =>
        index >= culprit && coins.pop() ? "fail" : "pass",
      );
      return step.kind === "verified" && step.index === culprit;
    });
    expect(found.length).toBeGreaterThanOrEqual(95);
  });

  test("a failure thought steady turns intermittent once a broken commit passes", () => {
    const search = searchOf(even(4));
    search.trials.push({ index: 1, outcome: "fail", fresh: true }, { index: 2, outcome: "pass", fresh: true });
    expect(assess(search).failRate).toBeLessThan(0.9);
  });
});

test("any trials, however contradictory and in any order, give the same sound probabilities", () => {
  const trial = fc.record({
    index: fc.integer({ min: BASE, max: 5 }),
    outcome: fc.constantFrom("fail", "pass", "skip"),
    fresh: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(trial, { maxLength: 30 }), fc.nat(20), fc.nat(20), (trials, failed, passed) => {
      const search = searchOf(even(6), { trials, sightings: { runs: failed + passed, failed } });
      const { probabilities, outside } = assess(search);
      expect(sum(probabilities) + outside).toBeCloseTo(1, 9);
      expect(assess({ ...search, trials: trials.toReversed() }).probabilities).toEqual(probabilities);
    }),
  );
});

test("passes on one's own machine and a failure on the bot do not add up to a culprit", () => {
  const probes = [
    { sha: "a", origin: "local", outcome: "pass" },
    { sha: "b", origin: "forced", outcome: "fail" },
  ];
  for (const order of [probes, probes.toReversed()]) {
    expect(assess(searchOf(even(2), { trials: trialsOf(["a", "b"], order) })).step.kind).toBe("probe");
  }
});

describe("a build", () => {
  const ofTest = { step: "check", failures: [{ signature: "s", test: "T" }] };
  const ofCompiler = { step: "check", failures: [{ signature: "s", test: null }] };
  const red = (ranToEnd, ...failures) => ({
    green: false,
    steps: [{ name: "check", passed: false, ranToEnd }],
    failures: failures.map(([signature, test]) => ({ signature, test })),
  });

  test.each([
    ["that is green", { green: true, steps: [], failures: [] }, ofTest, "pass"],
    ["with the failure", red(false, ["s", "T"]), ofTest, "fail"],
    ["in which only other tests fail", red(true, ["s", "U"]), ofTest, "pass"],
    ["in which the test fails otherwise", red(true, ["other", "T"]), ofTest, "skip"],
    ["whose tests were cut short", red(false), ofTest, "skip"],
    [
      "whose checkout failed",
      { green: false, steps: [{ name: "git", passed: false, ranToEnd: false }], failures: [] },
      ofTest,
      "skip",
    ],
    ["with another compile error", red(true, ["other", null]), ofCompiler, "skip"],
  ])("%s", (_, build, sought, outcome) => {
    expect(judgeBuild(build, sought).outcome).toBe(outcome);
  });
});
