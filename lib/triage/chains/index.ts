import { uniq } from "es-toolkit";
import { Evidence } from "./evidence";
import { KnownCommits, type Known, type LinkableCommit } from "./known-commits";
import type { Link, LinkKind } from "./link";
import { reviewOf, type Message } from "./names";
import { findRelanded } from "./relands";
import { findReverted, isPartial } from "./reverts";
import { readWording } from "./wording";

/** Those that it says it mends, and the first commit of a review that it continues. */
function findFollowed(evidence: Evidence): Known[] {
  const { graph } = evidence.known;
  const isChange = (other: Known): boolean => !graph.isRevert(other.sha) && !evidence.isOut(other);
  // A review's number means the change itself, not the latest follow-up to bear the number.
  const isFirst = (other: Known): number =>
    Number(isChange(other) && graph.linksFrom(other.sha, "follows").length === 0);
  const said = evidence.mentioned({ claim: "follows" }, isFirst);
  return uniq([...said, ...evidence.named(reviewOf(evidence.commit.body)).filter(isFirst).slice(0, 1)]).filter(
    isChange,
  );
}

function linksOf(evidence: Evidence): Link[] {
  const link = (kind: LinkKind, { sha }: Known, partial = false): Link => ({
    from: evidence.commit.sha,
    to: sha,
    kind,
    partial,
  });
  const reverted = findReverted(evidence);
  const relanded = findRelanded(evidence, reverted);
  if (reverted.length + relanded.length === 0) {
    return evidence.wording.announces === "reverts"
      ? []
      : findFollowed(evidence).map((other) => link("follows", other));
  }
  return [
    ...reverted.map((other) => link("reverts", other, isPartial(evidence, other, reverted))),
    ...relanded.map((other) => link("relands", other)),
  ];
}

export interface LinkContext {
  /** Earlier commits: those `NEARBY`, those that go by one of `namesSought`, and their chains. */
  earlier?: LinkableCommit[];
  /** The links among `earlier`. */
  links?: Link[];
  /** The repository's `owner/name`, so that another's pull requests are not taken for its own. */
  repository?: string | null;
}

/** Finds what each of a branch's commits, given oldest first, reverts, relands or follows up. */
export function findLinks(commits: LinkableCommit[], { earlier = [], links, repository }: LinkContext = {}): Link[] {
  const known = new KnownCommits([...earlier, ...commits], links);
  return known.get(commits.map(({ sha }) => sha)).flatMap((commit) => {
    const found = linksOf(new Evidence(commit, known, repository));
    found.forEach((link) => known.graph.add(link));
    return found;
  });
}

/** The commits that call themselves reverts, and for which no target was found. */
export function orphanReverts<Commit extends Message & { sha: string }>(commits: Commit[], links: Link[]): Commit[] {
  const linked = new Set(links.map(({ from }) => from));
  return commits.filter((commit) => !linked.has(commit.sha) && readWording(commit).announces === "reverts");
}
