import fc from "fast-check";
import { expect, it } from "vitest";
import { rebuildIncidents } from "@/lib/api/incidents";
import { instancePerTest } from "@/lib/testing/instance";
import { allIncidents, Scenario } from "@/lib/testing/scenario";
import { assertion, compileError, DISK_FULL, mismatch } from "@/lib/testing/tool-output";

const instance = instancePerTest();
const COMMITS = 16;
const PASSES = ["GVN", "LICM", "SROA"];
const BOTS = ["clang-linux", "clang-darwin", "asan-linux"];
const sourceOf = (pass) => `llvm/lib/Transforms/Scalar/${pass}.cpp`;

const position = fc.nat(COMMITS - 1);
const faults = fc.array(
  fc.record({
    pass: fc.constantFrom(...PASSES),
    shows: fc.constantFrom("assertion", "mismatch", "either", "compile"),
    from: position,
    lasts: fc.integer({ min: 1, max: COMMITS }),
    reverted: fc.boolean(),
    bots: fc.subarray(BOTS, { minLength: 1 }),
  }),
  { minLength: 1, maxLength: 4 },
);
const builds = fc.array(
  fc.record({
    bot: fc.constantFrom(...BOTS),
    at: fc.option(position, { freq: 15 }),
    luck: fc.constantFrom("flake", "flake", "disk", ...Array(9).fill("none")),
    turn: fc.nat(4),
    again: fc.nat(12),
  }),
  { minLength: 15, maxLength: 36 },
);

function specOf(broken, { bot, at, luck }) {
  const active = broken.filter(
    ({ from, lasts, bots }) => bots.includes(bot) && at !== null && from <= at && at < from + lasts,
  );
  const compile = active.find(({ shows }) => shows === "compile");
  if (luck === "disk" || compile)
    return { compile: luck === "disk" ? DISK_FULL : compileError(sourceOf(compile.pass)) };
  const tests = active.map(({ pass, shows }) => [
    `LLVM :: Transforms/${pass}/basic.ll`,
    shows === "assertion" || (shows === "either" && bot === BOTS[0])
      ? assertion(`llvm::${pass}::run`, sourceOf(pass), pass)
      : mismatch(`llvm/test/Transforms/${pass}/basic.ll`),
  ]);
  if (luck === "flake") tests.push(["LLVM :: Support/timer.ll", mismatch("llvm/test/Support/timer.ll")]);
  return { tests: Object.fromEntries(tests) };
}

async function plan(broken, built) {
  await instance.reset();
  const s = await Scenario.start(instance);
  for (const bot of BOTS) await s.tag(bot, []);
  for (let at = 0; at < COMMITS; at++) {
    const [made, undone] = [
      broken.find(({ from }) => from === at),
      broken.find(({ from, lasts, reverted }) => reverted && from + lasts === at),
    ];
    if (made) s.commit({ subject: `[${made.pass}] Change ${at}`, files: [sourceOf(made.pass)] });
    else if (undone) s.revert(undone.from);
    else s.others();
  }
  built.forEach((build, index) =>
    s.build(build.bot, build.at, { ...specOf(broken, build), minutes: (build.at ?? index / 2) * 10 }),
  );
  return s;
}

/** Row ids and the time of triage are all that may depend on the order. */
const OWN_TO_A_RUN = new Set(["id", "buildId", "failureId", "logId", "createdAt", "changedAt"]);
const withoutIds = (incidents) =>
  JSON.parse(JSON.stringify(incidents, (name, value) => (OWN_TO_A_RUN.has(name) ? undefined : value)));

it("gives the same incidents for any order of arrival, with duplicates, and after a rebuild", async () => {
  await fc.assert(
    fc.asyncProperty(faults, builds, async (broken, built) => {
      const atOnce = await (await plan(broken, built)).incidents();
      const s = await plan(broken, built);
      const planned = s.builds.splice(0);
      for (let turn = 0; turn <= 4; turn++) {
        await s.play(planned.filter((_, index) => built[index].turn === turn || built[index].again === turn));
        const told = await instance.db.build.findMany({ where: { number: { in: [turn + 1, turn + 6] } } });
        await instance.db.triageTask.createMany({
          data: told.map(({ id, branchId }) => ({ branchId, buildId: id, cause: "build" })),
        });
      }
      const shuffled = await s.incidents();
      expect(withoutIds(shuffled)).toEqual(withoutIds(atOnce));

      const events = await instance.db.incidentEvent.count({ where: { quiet: false } });
      await instance.api(rebuildIncidents, {});
      await instance.finishWork();
      expect(await allIncidents(instance)).toEqual(shuffled);
      expect(await instance.db.incidentEvent.count({ where: { quiet: false } })).toBe(events);
    }),
    { numRuns: process.env.LONG_TESTS ? 150 : 5, endOnFailure: true },
  );
});
