import fc from "fast-check";
import { expect, it } from "vitest";
import { recommend } from "./recommend";
import { incidentClassSchema, incidentStateSchema } from "./verdict";

const suspect = {
  sha: "a".repeat(40),
  probability: 0.95,
  rivals: 0.01,
  proof: null,
  ageDays: 0.1,
  dependants: 0,
  enablesTest: false,
};
const clear = {
  class: "regression",
  state: "failing",
  remedy: null,
  range: "known",
  suspect,
  sightings: 2,
  scattered: false,
  inNewestBuild: true,
  onlyUntrusted: false,
  otherChanges: [],
};
const withSuspect = (change) => ({ suspect: { ...suspect, ...change } });

it.each([
  [{}, "revert-now", "likely-suspect"],
  [withSuspect({ probability: 0.89 }), "bisect-first", "no-likely-suspect"],
  [withSuspect({ rivals: 0.04 }), "bisect-first", "rival-suspects"],
  [{ sightings: 1 }, "bisect-first", "seen-once"],
  [{ scattered: true }, "bisect-first", "seen-once"],
  [{ scattered: true, ...withSuspect({ proof: "confirmed" }) }, "revert-now", "confirmed-by-person"],
  [{ inNewestBuild: false }, "bisect-first", "not-in-newest-build"],
  [{ range: "open", suspect: null }, "bisect-first", "open-range"],
  [{ class: "intermittent" }, "bisect-first", "intermittent"],
  [{ state: "failing-after-revert" }, "bisect-first", "outlived-revert"],
  [
    { class: "intermittent", sightings: 1, ...withSuspect({ proof: "verified" }) },
    "revert-now",
    "verified-by-bisection",
  ],
  [{ onlyUntrusted: true, ...withSuspect({ proof: "verified" }) }, "ask-author", "untrusted-builders"],
  [withSuspect({ ageDays: 4 }), "ask-author", "old-change"],
  [withSuspect({ dependants: 20 }), "ask-author", "much-depends-on-it"],
  [{ state: "fix-landed", remedy: { kind: "reverted", sha: "b".repeat(40) } }, "wait", "revert-landed"],
  [{ state: "fix-landed", remedy: { kind: "fixed", sha: null } }, "wait", "fix-landed"],
  [{ class: "flaky" }, "not-a-commit", "flaky"],
  [{ class: "stale-build" }, "not-a-commit", "stale-build"],
])("answers %j with %s", (change, action, code) => {
  const answer = recommend({ ...clear, ...change });
  expect([answer.action, answer.reasons[0].code]).toEqual([action, code]);
});

it("always gives reasons and what would change them, and says to revert only on enough evidence", () => {
  const often = (value, others) =>
    fc.oneof({ weight: 3, arbitrary: fc.constant(value) }, { weight: 1, arbitrary: others });
  const situations = fc.record({
    class: often("regression", fc.constantFrom(...incidentClassSchema.options)),
    state: often("failing", fc.constantFrom(...incidentStateSchema.options)),
    range: often("known", fc.constantFrom("incomplete", "open")),
    suspect: fc.option(
      fc
        .record({
          probability: fc.constantFrom(0.2, 0.899, 0.9, 1),
          proof: fc.constantFrom(null, "verified", "confirmed"),
        })
        .map((one) => ({ ...suspect, ...one })),
    ),
    sightings: fc.integer({ min: 1, max: 3 }),
    inNewestBuild: often(true, fc.boolean()),
    onlyUntrusted: often(false, fc.boolean()),
  });
  fc.assert(
    fc.property(situations, (situation) => {
      const { action, reasons, wouldChange } = recommend({ ...clear, ...situation });
      expect([reasons.length > 0, wouldChange.length > 0]).toEqual([true, true]);
      if (action !== "revert-now") return;
      const { proof, probability } = situation.suspect;
      const sure = (proof === "confirmed" || probability >= 0.9) && situation.sightings >= 2 && situation.inNewestBuild;
      expect([proof === "verified" || sure, situation.onlyUntrusted]).toEqual([true, false]);
      expect(["regression", "intermittent"]).toContain(situation.class);
    }),
    { numRuns: 1000 },
  );
});
