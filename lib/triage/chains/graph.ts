import type { ChangeState, Link, LinkKind } from "./link";

export interface Standing {
  state: ChangeState;
  /** Its latest revert, and the reland after that. */
  revertedBy: string | null;
  relandedBy: string | null;
}

export type ChainRole = "landed" | "follow-up" | "revert" | "partial-revert" | "reland";

/** The links among a branch's commits, and what they say of each change. */
export class ChainGraph {
  private readonly outgoing = new Map<string, Link[]>();
  private readonly incoming = new Map<string, Link[]>();

  /** `positionOf` gives the place on the branch of any commit that a link names. */
  constructor(
    links: Link[],
    private readonly positionOf: (sha: string) => number,
  ) {
    links.forEach((link) => this.add(link));
  }

  add(link: Link): void {
    this.outgoing.set(link.from, [...this.linksFrom(link.from), link]);
    this.incoming.set(link.to, [...this.linksTo(link.to), link]);
  }

  linksFrom(sha: string, ...kinds: LinkKind[]): Link[] {
    return (this.outgoing.get(sha) ?? []).filter((link) => kinds.length === 0 || kinds.includes(link.kind));
  }

  private linksTo(sha: string, ...kinds: LinkKind[]): Link[] {
    return (this.incoming.get(sha) ?? []).filter((link) => kinds.length === 0 || kinds.includes(link.kind));
  }

  private reach(start: Iterable<string>, next: (sha: string) => string[]): Set<string> {
    const reached = new Set(start);
    for (const sha of reached) for (const other of next(sha)) reached.add(other);
    return reached;
  }

  private inOrder(shas: Iterable<string>): string[] {
    return [...shas].sort((a, b) => this.positionOf(a) - this.positionOf(b));
  }

  /** The first landings of what a commit lands: itself, unless it is a reland. */
  originals(sha: string): string[] {
    const earlier = this.reach([sha], (at) => this.linksFrom(at, "relands").map((link) => link.to));
    return [...earlier].filter((at) => this.linksFrom(at, "relands").length === 0);
  }

  /** Every commit that lands the same change, oldest first. */
  landings(sha: string): string[] {
    return this.inOrder(this.reach(this.originals(sha), (at) => this.linksTo(at, "relands").map((link) => link.from)));
  }

  standing(sha: string): Standing {
    const events = this.landings(sha)
      .flatMap((landing) => this.linksTo(landing, "reverts", "relands"))
      .filter((link) => this.positionOf(link.from) > this.positionOf(sha))
      .sort((a, b) => this.positionOf(a.from) - this.positionOf(b.from));
    let standing: Standing = { state: "landed", revertedBy: null, relandedBy: null };
    for (const { kind, from, partial } of events) {
      if (kind === "relands") {
        if (standing.revertedBy) standing = { ...standing, state: "relanded", relandedBy: from };
      } else if (!partial || standing.state !== "reverted") {
        standing = { state: partial ? "partly-reverted" : "reverted", revertedBy: from, relandedBy: null };
      }
    }
    return standing;
  }

  /** The later commits that follow up any of these, or follow up those, oldest first. */
  followUps(shas: string[]): string[] {
    const reached = this.reach(shas, (at) => this.linksTo(at, "follows").map((link) => link.from));
    return this.inOrder(reached).filter((sha) => !shas.includes(sha));
  }

  /** The life of the change that a commit is part of, oldest first. */
  timeline(sha: string): { sha: string; role: ChainRole }[] {
    const origins = this.reach([sha], (at) => this.linksFrom(at).map((link) => link.to));
    const grown = this.reach(origins, (at) => this.linksTo(at).map((link) => link.from));
    // What was reverted together belongs together, though a follow-up may never have named the change.
    const alongside = [...grown].flatMap((at) => this.linksFrom(at, "reverts").map((link) => link.to));
    return this.inOrder(new Set([...grown, ...alongside])).map((at, index) => ({
      sha: at,
      role: this.roleOf(at) ?? (index === 0 ? "landed" : "follow-up"),
    }));
  }

  private roleOf(sha: string): ChainRole | null {
    const reverts = this.linksFrom(sha, "reverts");
    if (this.linksFrom(sha, "relands").length > 0) return "reland";
    if (reverts.length === 0) return null;
    return reverts.every((link) => link.partial) ? "partial-revert" : "revert";
  }

  /** It takes a change out. The revert of a revert does not: that is a reland. */
  isRevert(sha: string): boolean {
    const role = this.roleOf(sha);
    return role === "revert" || role === "partial-revert";
  }
}
