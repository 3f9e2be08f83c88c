import { maxBy, minBy, uniq } from "es-toolkit";
import type { Evidence } from "./evidence";
import type { Known } from "./known-commits";
import { patchName } from "./names";
import { inversePatchId } from "./patch-id";
import { coverage, remainder, sizeOf } from "./shape";

const LONGEST_SILENT_SERIES = 10;

const remainderOf = ({ commit }: Evidence, targets: Known[]): number =>
  remainder(
    commit.shape,
    targets.map(({ shape }) => shape),
  );

/** Those that the message says it reverts. */
function declared(evidence: Evidence): Known[] {
  const fit = (other: Known): number => evidence.undoes(other) - Number(evidence.isOut(other));
  const { commit, known } = evidence;
  const byNumber = evidence
    .mentioned({ claim: "reverts", by: "number" }, fit)
    .filter((other) => evidence.mayOverlap(other) || commit.body.includes(`This reverts commit ${other.sha}`));
  const byTitle = evidence
    .mentioned({ claim: "reverts", by: "title" }, fit)
    .filter((other) => evidence.mayOverlap(other) && !byNumber.some(({ subject }) => subject === other.subject));
  // People name a change by its first landing, though the title that they quote is its reland's.
  const current = byNumber.filter(
    ({ sha }) => !byTitle.some((other) => other.sha === known.graph.standing(sha).relandedBy),
  );
  const exact = current.length > 0 && remainderOf(evidence, current) === 0;
  return exact ? current : uniq([...current, ...byTitle]);
}

/** The latest commit, or run of commits to the same files, whose diff is the inverse of this one's. */
function inverted(evidence: Evidence): Known[] {
  const { patchId } = evidence.commit;
  const [single] = evidence.named(patchId && patchName(inversePatchId(patchId) ?? ""));
  if (single) return [single];
  for (let length = 2; length <= Math.min(LONGEST_SILENT_SERIES, evidence.neighbours.length); length++) {
    const series = evidence.neighbours.slice(0, length);
    if (evidence.inverts(series)) return series;
  }
  return [];
}

/** Without diffs, mirrored line counts are proof only when they are unlikely to be chance. */
function mirroredByCounts(evidence: Evidence): Known[] {
  const { shape, files } = evidence.commit;
  if (files.some(({ added }) => added === null)) return [];
  const lopsided = [...shape.values()].some(({ added, removed }) => added !== removed);
  const match = evidence.neighbours.find((other) => evidence.inverts([other]) === null && evidence.undoes(other) === 1);
  if (!match || evidence.isOut(match)) return [];
  const telling = lopsided && (shape.size > 1 || sizeOf(shape) > 3);
  return telling || (lopsided && evidence.echoes(match) > 0) ? [match] : [];
}

/** The likeliest target of a revert that names none. */
function guessed(evidence: Evidence): Known[] {
  const mentioned = evidence.mentioned({}).filter(evidence.mayOverlap);
  const score = (other: Known): number =>
    evidence.undoes(other) +
    0.4 * evidence.echoes(other) +
    (mentioned.includes(other) ? 0.6 * coverage(evidence.undone, other.shape) : 0) -
    (evidence.isOut(other) ? 0.5 : 0);
  const best = maxBy(uniq([...evidence.neighbours, ...mentioned]), score);
  return best && score(best) >= 0.8 ? [best] : [];
}

/** Adds the commits that account for the rest of the diff, as with "and its follow-ups". */
function completed(evidence: Evidence, found: Known[]): Known[] {
  const mentioned = evidence
    .mentioned({}, evidence.undoes)
    .filter(({ shape }) => coverage(shape, evidence.undone) >= 0.5);
  const grow = (start: Known[], pool: Known[]): Known[] => {
    const targets = [...start];
    for (;;) {
      const rest = pool.filter((other) => !targets.includes(other) && !evidence.isOut(other));
      const next = minBy(rest, (other) => remainderOf(evidence, [...targets, other]));
      if (!next || remainderOf(evidence, [...targets, next]) >= remainderOf(evidence, targets)) return targets;
      targets.push(next);
    }
  };
  if (evidence.inverts(found)) return found;
  const named = grow(found, mentioned);
  const all = grow(named, evidence.neighbours);
  // A commit that nobody named is taken only if it makes the account exact.
  return (evidence.inverts(all) ?? remainderOf(evidence, all) === 0) ? all : named;
}

export function findReverted(evidence: Evidence): Known[] {
  const said = declared(evidence);
  if (said.length > 0) return completed(evidence, said);
  const proven = inverted(evidence);
  if (proven.length > 0) return proven;
  if (evidence.wording.announces !== "reverts") return mirroredByCounts(evidence);
  return completed(evidence, guessed(evidence));
}

export function isPartial(evidence: Evidence, target: Known, all: Known[]): boolean {
  if (evidence.inverts(all) || evidence.undoes(target) === 1) return false;
  if (evidence.wording.partial) return true;
  const counted = [evidence.commit, target].every(({ files }) => files.some(({ added }) => added !== null));
  return counted && all.length === 1 && coverage(target.shape, evidence.undone) < 0.5;
}
