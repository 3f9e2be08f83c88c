import { posix } from "node:path";
import { sortBy, uniq } from "es-toolkit";
import type { Failure } from "@/lib/parse/failure";
import { portableTest } from "@/lib/parse/test-names";
import type { Ranking } from "../suspects";
import { breakagesOf, shapesIn, testsOf, type Lead } from "./leads";
import { shapeIdentity } from "./packing";
import { closingOf, isPlaced, lastOf, least, most, rangeOf, untilOf } from "./ranges";
import type { Keys, Symptom } from "./types";

const CONFIDENT = 0.6;
const AGREED = { together: 0.4, apart: 0.7 };
const PLAUSIBLE = 0.15;
const TELLING_FRAMES = 3;

/** A lead with its evidence. */
export interface Studied extends Lead {
  failure: Failure | undefined;
  /** Null where nobody can be blamed. */
  ranking: Ranking | null;
  /** It ended with the revert of its top suspect. */
  reverted: boolean;
}

function traitsOf(lead: Studied, keys: Keys) {
  const breakages = breakagesOf(lead.symptoms);
  const tests = testsOf(lead.symptoms, keys);
  const [shape] = shapesIn(lead.symptoms);
  const [top] = lead.ranking?.suspects ?? [];
  const frames = lead.failure?.stacks.flatMap((stack) => stack.frames.filter(({ role }) => role === "component")) ?? [];
  const place = tests[0] ?? lead.failure?.file;
  const placed = breakages.filter(isPlaced);
  return {
    ...lead,
    name: lead.symptoms.map(({ unit }) => unit).sort()[0] ?? "",
    kind: shape?.kind,
    identity: shape && shapeIdentity(shape),
    tests: new Set(tests.map(portableTest)),
    frames: frames.slice(0, TELLING_FRAMES).map((frame) => frame.function),
    folder: place ? posix.dirname(place) : null,
    top: top?.sha,
    confident: top && top.probability >= CONFIDENT ? top.sha : undefined,
    open: rangeOf(breakages)?.after === null,
    firstBuilds: breakages.map(({ firstFailure }) => firstFailure.id),
    once: uniq(breakages.flatMap(({ failedBuildIds }) => failedBuildIds)).length === 1,
    passedAt: closingOf(breakages)?.upTo ?? Infinity,
    lastAt: most(placed.map(lastOf)),
    until: most(placed.map(untilOf)),
    firstTime: least(breakages.map(({ firstFailure }) => firstFailure.time)),
    lastTime: most(breakages.map(({ lastFailure }) => lastFailure.time)),
  };
}

type Traits = ReturnType<typeof traitsOf>;
type Relation = (a: Traits, b: Traits) => boolean;

const eitherWay =
  (relation: Relation): Relation =>
  (a, b) =>
    relation(a, b) || relation(b, a);

const chanceOf = ({ ranking }: Traits, sha: string | undefined): number =>
  ranking?.suspects.find((suspect) => suspect.sha === sha)?.probability ?? 0;

const sharesTest: Relation = (a, b) => {
  const [fewer, more] = a.tests.size < b.tests.size ? [a, b] : [b, a];
  return [...fewer.tests].some((test) => more.tests.has(test));
};

const rivals: Relation = (a, b) =>
  a.confident !== undefined && b.confident !== undefined && a.confident !== b.confident;

const beganTogether: Relation = (a, b) => a.firstBuilds.some((id) => b.firstBuilds.includes(id));

/** A frame further down may be no more than the loop that runs every pass. */
const sharesFrame = eitherWay((a, b) => {
  const frame = a.failure?.blameFrame;
  if (!frame || rivals(a, b)) return false;
  return frame === b.failure?.blameFrame || (beganTogether(a, b) && a.top === b.top && b.frames.includes(frame));
});

/** One was gone while the other still failed, after failing just once or with a revert that the other outlived. */
const partedWays = eitherWay((a, b) => a.once && a.passedAt <= b.lastAt);
const outlivedItsRevert = eitherWay((a, b) => a.reverted && a.passedAt <= b.lastAt);

/** Failures that no bot saw begin together need more than the same favourite. */
const sharesSuspect = eitherWay(
  (a, b) =>
    chanceOf(a, a.confident) * chanceOf(b, a.confident) >= (beganTogether(a, b) ? AGREED.together : AGREED.apart),
);

const sharesFolder = eitherWay(
  (a, b) => a.folder !== null && a.folder === b.folder && (a.top === b.top || chanceOf(b, a.top) >= PLAUSIBLE),
);

const oneMass: Relation = (a, b) => a.mass !== null && a.mass === b.mass;

const weak =
  (relation: Relation): Relation =>
  (a, b) =>
    relation(a, b) && !rivals(a, b) && !partedWays(a, b);

/** Strongest first. Overlap alone is not among them. */
const WITH_RANGES = [sharesTest, sharesFrame, ...[sharesSuspect, sharesFolder, oneMass].map(weak)];

const alwaysTogether: Relation = (a, b) =>
  a.identity === b.identity && (a.kind !== "steady" || sharesFrame(a, b) || sharesFolder(a, b) || oneMass(a, b));

const goneBeforeOpenRange = eitherWay((a, b) => a.open && b.until <= (a.window?.upTo ?? 0));

/** Their ranges overlap, or neither has one. */
export const mayMeet = ({ window: a }: Lead, { window: b }: Lead): boolean =>
  a && b ? a.after < b.upTo && b.after < a.upTo : a === b;

/** The lower, the stronger; -1 for none. */
function bond(a: Traits, b: Traits): number {
  if (a.kind !== b.kind) return -1;
  if (!a.window && !b.window) {
    const atOnce = a.firstTime <= b.lastTime && b.firstTime <= a.lastTime;
    return alwaysTogether(a, b) || (atOnce && a.kind === "intermittent" && sharesTest(a, b)) ? 0 : -1;
  }
  if (!mayMeet(a, b) || outlivedItsRevert(a, b) || goneBeforeOpenRange(a, b)) return -1;
  return WITH_RANGES.findIndex((relation) => relation(a, b));
}

interface Group {
  leads: Traits[];
  after: number;
  upTo: number;
}

function mayJoin(a: Group, b: Group, strength: number): boolean {
  // One commit must be able to have caused all of it, or a slow bot's wide range would tie two causes together.
  if (Math.max(a.after, b.after) >= Math.min(a.upTo, b.upTo)) return false;
  const suspectsOf = ({ leads }: Group): string[] => leads.flatMap(({ confident }) => confident ?? []);
  const [ours, theirs] = [suspectsOf(a), suspectsOf(b)];
  const isStrong = strength <= WITH_RANGES.indexOf(sharesFrame);
  return isStrong || ours.length === 0 || theirs.length === 0 || ours.some((sha) => theirs.includes(sha));
}

/** Sorts symptoms into causes. The order of the leads makes no difference. */
export function groupLeads(studied: Studied[], keys: Keys): Symptom[][] {
  const leads = sortBy(
    studied.map((lead) => traitsOf(lead, keys)),
    [({ window }) => window?.upTo ?? 0, "firstTime", "name"],
  );
  const groupOf = new Map<Traits, Group>(
    leads.map((lead) => [lead, { leads: [lead], after: -Infinity, upTo: Infinity, ...lead.window }]),
  );
  const bonds = leads.flatMap((a, index) =>
    leads.slice(index + 1).flatMap((b) => {
      const strength = bond(a, b);
      return strength < 0 ? [] : { a, b, strength };
    }),
  );
  for (const { a, b, strength } of bonds.sort((one, other) => one.strength - other.strength)) {
    const [kept, joining] = [groupOf.get(a), groupOf.get(b)];
    if (!kept || !joining || kept === joining || !mayJoin(kept, joining, strength)) continue;
    kept.leads.push(...joining.leads);
    kept.after = Math.max(kept.after, joining.after);
    kept.upTo = Math.min(kept.upTo, joining.upTo);
    for (const lead of joining.leads) groupOf.set(lead, kept);
  }
  return uniq([...groupOf.values()]).map((group) => group.leads.flatMap(({ symptoms }) => symptoms));
}
