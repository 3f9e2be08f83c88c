import { maxBy, uniq } from "es-toolkit";
import type { Evidence } from "./evidence";
import type { Known } from "./known-commits";
import { patchName, reviewOf, titleName } from "./names";
import { coverage, remainder, sizeOf } from "./shape";

/** What a revert took out. */
function takenOutBy({ known }: Evidence, reverts: Known[]): Known[] {
  const { graph } = known;
  const links = reverts.filter(({ sha }) => graph.isRevert(sha)).flatMap(({ sha }) => graph.linksFrom(sha, "reverts"));
  return known.get(links.map((link) => link.to));
}

/** Changes that are out, and that this commit repeats by its title, review, diff or line counts. */
function repeated(evidence: Evidence): Known[] {
  const { commit, wording } = evidence;
  const isOut = (other: Known): boolean => evidence.known.graph.standing(other.sha).state.endsWith("reverted");
  const samePatch = evidence.named(commit.patchId && patchName(commit.patchId)).filter(isOut);
  if (samePatch.length > 0) return samePatch.slice(0, 1);

  const sameName = [...evidence.named(reviewOf(commit.body)), ...evidence.named(titleName(commit.subject))];
  const mentioned = evidence.mentioned({}, evidence.repeats);
  const related = new Set([...sameName, ...mentioned, ...takenOutBy(evidence, mentioned)]);
  const score = (other: Known): number =>
    Math.max(evidence.repeats(other), 0.8 * coverage(other.shape, commit.shape) * coverage(commit.shape, other.shape)) +
    0.5 * evidence.echoes(other) +
    (related.has(other) ? 0.4 : 0) +
    (wording.announces === "relands" ? 0.5 : wording.hints ? 0.2 : 0) -
    // Any two one-line changes to a file look alike.
    (sizeOf(other.shape) < 6 ? 0.3 : 0);
  // The revert itself may have gone unrecognised.
  const isRetried = (other: Known): boolean =>
    wording.hints && related.has(other) && evidence.repeats(other) >= 0.8 && evidence.echoes(other) >= 0.5;
  const candidates = uniq([...related, ...evidence.neighbours])
    .filter(evidence.mayOverlap)
    .filter((other) => isOut(other) || isRetried(other));
  const best = maxBy(candidates, score);
  return best && score(best) >= 0.9 ? [best] : [];
}

/** Adds what was reverted along with these, where it accounts for more of this commit's diff. */
function withCompanions(evidence: Evidence, landings: Known[]): Known[] {
  const { known, undone } = evidence;
  const reverts = known.get(landings.flatMap(({ sha }) => known.graph.standing(sha).revertedBy ?? []));
  const left = (set: Known[]): number =>
    remainder(
      undone,
      set.map(({ shape }) => shape),
    );
  const mentioned = evidence.mentioned({ by: "number" });
  const all = [...landings];
  for (const other of takenOutBy(evidence, reverts).filter((other) => !landings.includes(other))) {
    const fits = coverage(other.shape, evidence.commit.shape) >= 0.8;
    if (fits && (mentioned.includes(other) || (left(all) > 0 && left([...all, other]) === 0))) all.push(other);
  }
  return all;
}

/** `reverted` is what the same commit was found to revert. Gives first landings only. */
export function findRelanded(evidence: Evidence, reverted: Known[]): Known[] {
  const { known, wording } = evidence;
  const { graph } = known;
  const originals = (landings: Known[]): Known[] =>
    known.get(uniq(landings.flatMap(({ sha }) => graph.originals(sha))));

  const restored = takenOutBy(evidence, reverted);
  if (restored.length > 0) return originals(restored);
  if (reverted.length > 0 && wording.announces === "reverts") return [];

  const said = evidence
    .mentioned({ claim: "relands" }, (other) => evidence.repeats(other) + Number(evidence.isOut(other)))
    .filter((other) => evidence.mayOverlap(other) && !graph.isRevert(other.sha) && !reverted.includes(other))
    .filter((other) => evidence.isOut(other) || evidence.repeats(other) > evidence.undoes(other));
  const landings = said.length > 0 ? said : repeated(evidence).filter(({ sha }) => !graph.isRevert(sha));
  return originals(withCompanions(evidence, landings));
}
