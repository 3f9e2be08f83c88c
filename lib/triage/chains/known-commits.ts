import type { ChangedFile } from "../commit";
import { ChainGraph } from "./graph";
import type { Link } from "./link";
import { isHash, namesOf, type Message } from "./names";
import { shapeOf, type Shape } from "./shape";

export interface LinkableCommit extends Message {
  sha: string;
  position: number;
  files: ChangedFile[];
  patchId?: string | null;
}

export interface Known extends LinkableCommit {
  shape: Shape;
}

/** How far back a commit is looked for when nothing names it. */
export const NEARBY = 300;
/** What is read before an old revision, so that reverts after it find their targets. */
export const COMMITS_BEFORE_PIN = 1000;
export const MAX_NAMESAKES = 20;
const HASH_START = 7;

/** Some of a branch's commits, indexed, with the links found so far. */
export class KnownCommits {
  readonly graph: ChainGraph;
  private readonly bySha = new Map<string, Known>();
  private readonly byName = new Map<string, Known[]>();
  private readonly byPosition = new Map<number, Known>();

  constructor(commits: LinkableCommit[], links: Link[] = []) {
    this.graph = new ChainGraph(links, (sha) => this.bySha.get(sha)?.position ?? -Infinity);
    for (const commit of commits.toSorted((a, b) => a.position - b.position)) {
      const known = { ...commit, shape: shapeOf(commit.files) };
      this.bySha.set(commit.sha, known);
      this.byPosition.set(commit.position, known);
      for (const name of [commit.sha.slice(0, HASH_START), ...namesOf(commit)]) {
        if (!this.byName.get(name)?.push(known)) this.byName.set(name, [known]);
      }
    }
  }

  get(shas: string[]): Known[] {
    return shas.flatMap((sha) => this.bySha.get(sha) ?? []);
  }

  /** The latest commits before `position` that go by a name or a hash, newest first. */
  named(name: string, position: number): Known[] {
    const hash = isHash(name);
    return (this.byName.get(hash ? name.slice(0, HASH_START) : name) ?? [])
      .filter((known) => known.position < position && (!hash || known.sha.startsWith(name)))
      .slice(-MAX_NAMESAKES)
      .reverse();
  }

  /** Newest first. */
  nearby(position: number): Known[] {
    const found: Known[] = [];
    for (let at = position - 1; at >= position - NEARBY; at--) {
      const known = this.byPosition.get(at);
      if (known) found.push(known);
    }
    return found;
  }
}
