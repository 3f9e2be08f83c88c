import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { deriveBreakages } from "./breakages";
import { contrast } from "./contrast";
import { groupLeads } from "./grouping";
import { leadsOf, windowOf } from "./leads";
import { applyMoves } from "./moves";
import { pack, sameSymptom, unpack } from "./packing";
import { clustersOf, isFlip, membersOf, rangeOf, startOf } from "./ranges";
import { shapesOf, symptomOf, unitsOf } from "./symptoms";

const keys = new Map(
  [
    ["a", "T :: x/one"],
    ["b", "T :: x/one"],
    ["a", "T :: y/two"],
    ["c", "T :: z/three"],
    ["d", null],
  ].map(([signature, test], index) => [
    index + 1,
    { id: index + 1, signature, test, kind: test ? "filecheck" : "compile-error", message: "" },
  ]),
);
const COMPILE = 5;

const build = fc.record({
  position: fc.nat(25),
  failed: fc.oneof(fc.constant([]), fc.subarray([1, 2, 3, 4]), fc.constant([COMPILE])),
});
const fleet = fc.array(fc.array(build, { maxLength: 14 }), { minLength: 1, maxLength: 4 }).map((builders) =>
  builders.map((builds, builder) =>
    builds.map(({ position, failed }, number) => ({
      ...{ id: builder * 100 + number, number, position, time: builder * 100 + number, worker: null, clean: false },
      green: failed.length === 0,
      steps: failed.includes(COMPILE)
        ? [{ name: "compile", ranToEnd: false, keyIds: failed }]
        : [
            { name: "compile", ranToEnd: true, keyIds: [] },
            { name: "test", ranToEnd: true, keyIds: failed },
          ],
    })),
  ),
);
const failedIn = ({ steps }) => steps.flatMap(({ keyIds }) => keyIds);
const shuffled = (values) => fc.shuffledSubarray(values, { minLength: values.length });

const breakagesOf = (builders) =>
  builders.flatMap((outcomes, builderId) =>
    deriveBreakages(outcomes, keys).map((one, index) => ({ ...one, builderId, id: builderId * 100 + index })),
  );

function symptomsOf(breakages) {
  return unitsOf(breakages, keys).flatMap((unit) => {
    const clusters = clustersOf(unit.breakages).map((set) => ({ breakages: set, explained: false, disabled: false }));
    return shapesOf(unit.keys[0], clusters, []).map((shape) => symptomOf(unit, shape));
  });
}

const group = (symptoms) =>
  groupLeads(
    leadsOf(symptoms, keys).map((lead) => ({ ...lead, failure: undefined, ranking: null, reverted: false })),
    keys,
  );
const canonical = (groups) =>
  groups
    .map((symptoms) =>
      symptoms
        .map((one) => JSON.stringify(pack([one])))
        .sort()
        .join(),
    )
    .sort();
const sightings = (symptoms) =>
  [
    ...new Set(
      symptoms.flatMap(({ keyIds, shape }) =>
        membersOf(shape).flatMap((one) =>
          keyIds.filter((key) => one.keyIds.includes(key)).map((key) => `${one.id} ${key}`),
        ),
      ),
    ),
  ].sort();

describe("breakages", () => {
  it("hold each failure once, whatever the order of the builds", () => {
    fc.assert(
      fc.property(fleet, fc.gen(), ([outcomes], generate) => {
        const breakages = deriveBreakages(generate(shuffled, outcomes), keys);
        expect(breakages).toEqual(deriveBreakages(outcomes, keys));
        const held = breakages.flatMap(({ keyIds, failedBuildIds }) =>
          failedBuildIds.flatMap((id) => keyIds.map((key) => `${id} ${key}`)),
        );
        expect(held.sort()).toEqual(
          outcomes.flatMap((outcome) => failedIn(outcome).map((key) => `${outcome.id} ${key}`)).sort(),
        );
      }),
    );
  });

  it("take for a pass only a build that ran the test without it failing in any way", () => {
    fc.assert(
      fc.property(fleet, ([outcomes]) => {
        for (const { keyIds, lastPass, nextPass } of deriveBreakages(outcomes, keys)) {
          const passes = outcomes.filter(({ id }) => id === lastPass?.id || id === nextPass?.id).flatMap(failedIn);
          expect(passes).not.toContain(COMPILE);
          for (const key of keyIds)
            expect(passes.map((other) => keys.get(other).test)).not.toContain(keys.get(key).test);
        }
      }),
    );
  });
});

describe("grouping", () => {
  it("gives the same incidents for any order of the breakages, and loses no failure", () => {
    fc.assert(
      fc.property(fleet, fc.gen(), (builders, generate) => {
        const breakages = breakagesOf(builders);
        const groups = group(symptomsOf(breakages));
        expect(canonical(group(generate(shuffled, symptomsOf(generate(shuffled, breakages)))))).toEqual(
          canonical(groups),
        );
        expect(sightings(groups.flat())).toEqual(
          breakages.flatMap(({ id, keyIds }) => keyIds.map((key) => `${id} ${key}`)).sort(),
        );
      }),
    );
  });

  it("joins steady failures only where one commit could have begun them all", () => {
    fc.assert(
      fc.property(fleet, (builders) => {
        const breakages = breakagesOf(builders);
        for (const cluster of unitsOf(breakages, keys).flatMap((unit) => clustersOf(unit.breakages))) {
          const lastPass = Math.max(...cluster.map((one) => one.lastPass?.position ?? -1));
          if (!cluster.some(isFlip)) expect(lastPass).toBeLessThan(Math.min(...cluster.map(startOf)));
        }
        for (const symptoms of group(symptomsOf(breakages))) {
          const windows = symptoms.flatMap(({ shape }) => windowOf(shape) ?? []);
          expect(Math.max(...windows.map(({ after }) => after))).toBeLessThan(
            Math.min(...windows.map(({ upTo }) => upTo)),
          );
        }
      }),
    );
  });

  it("keeps the culprit of a steady break in its range, however the bots sample the commits", () => {
    fc.assert(
      fc.property(fleet, fc.nat(25), fc.nat(25), (builders, culprit, lasts) => {
        const broken = ({ position }) => position >= culprit && position <= culprit + lasts;
        const told = builders.map((outcomes) =>
          outcomes.map((one) =>
            failedIn(one).includes(COMPILE)
              ? one
              : {
                  ...one,
                  green: !broken(one),
                  steps: [{ name: "test", ranToEnd: true, keyIds: broken(one) ? [4] : [] }],
                },
          ),
        );
        const symptoms = symptomsOf(breakagesOf(told)).filter(({ unit }) => unit === "c");
        expect(symptoms.length).toBeLessThanOrEqual(1);
        for (const { after, upTo } of symptoms.map(({ shape }) => rangeOf(shape.spells[0]))) {
          expect([(after ?? -1) < culprit, culprit <= upTo]).toEqual([true, true]);
        }
      }),
    );
  });

  it("is stored and read back unchanged", () => {
    fc.assert(
      fc.property(fleet, (builders) => {
        const breakages = breakagesOf(builders);
        const symptoms = symptomsOf(breakages);
        const read = unpack(JSON.parse(JSON.stringify(pack(symptoms))), new Map(breakages.map((one) => [one.id, one])));
        expect(symptoms.map((symptom) => read.filter((other) => sameSymptom(symptom, other)).length)).toEqual(
          symptoms.map(() => 1),
        );
      }),
    );
  });
});

it("loses no failure to any series of merges and splits", () => {
  const selection = fc.record({
    signatures: fc.subarray(["a", "b"]),
    tests: fc.subarray(["T :: x/one"]),
    builderIds: fc.subarray([0, 1]),
  });
  const move = fc.record({ from: fc.nat(4), to: fc.nat(4), selection: fc.option(selection) });
  fc.assert(
    fc.property(fleet, fc.array(move), (builders, moves) => {
      const groups = group(symptomsOf(breakagesOf(builders)));
      expect(sightings([...applyMoves(new Map(groups.entries()), moves, keys).values()].flat())).toEqual(
        sightings(groups.flat()),
      );
    }),
  );
});

it.each([
  [["a-asan", "b-asan"], ["c-msan", "d"], ["only ASan"]],
  [["a-asan", "b-msan"], ["c", "d"], ["only sanitizer builds"]],
  [["a-asan", "b"], ["c"], []],
  [["a-asan"], ["b-asan", "c"], []],
  [["a-asan"], [], []],
])("says what %j share and %j lack", (failing, passing, expected) => {
  const builders = (names) => names.map((name) => ({ name, tags: [], platform: "Linux" }));
  expect(contrast(builders(failing), builders(passing))).toEqual(expected);
});
