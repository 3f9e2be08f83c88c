import { maxBy, uniq } from "es-toolkit";
import type { Known, KnownCommits } from "./known-commits";
import type { LinkKind } from "./link";
import { patchName, reviewOf, type Message } from "./names";
import { inversePatchId } from "./patch-id";
import { likeness, mirrored, sharesFile, type Shape } from "./shape";
import { readWording, type Mention, type Wording } from "./wording";

const isTitle = ({ names }: Mention): boolean => names[0]?.startsWith("title:") ?? false;

/** Every name that linking a commit may look up, so that a store can load those commits and no others. */
export function namesSought(commit: Message & { patchId?: string | null }): string[] {
  const { patchId } = commit;
  const patches = patchId ? [patchId, inversePatchId(patchId) ?? ""].map(patchName) : [];
  const review = reviewOf(commit.body);
  return uniq([...readWording(commit).mentions.flatMap(({ names }) => names), ...patches, ...(review ? [review] : [])]);
}

const COMMON_WORDS = /^(?:the|and|for|this|that|with|from|when|not|nfc|fix|add|use|test|revert|commit)$/;
const wordsOf = (text: string): Set<string> =>
  new Set(
    (text.toLowerCase().match(/[a-z\d]{3,}/g) ?? [])
      .filter((word) => !COMMON_WORDS.test(word))
      .map((word) => word.slice(0, 5)),
  );

/** What one commit's message and diff say about the commits before it. */
export class Evidence {
  readonly wording: Wording;
  /** Earlier commits close by that change one of its files, newest first. */
  readonly neighbours: Known[];
  /** The shape of whatever it undoes. */
  readonly undone: Shape;

  /** `repository` is the branch's own `owner/name`, where known. */
  constructor(
    readonly commit: Known,
    readonly known: KnownCommits,
    repository?: string | null,
  ) {
    const wording = readWording(commit);
    const isOurs = (mention: Mention): boolean =>
      !repository || !mention.repository || mention.repository.toLowerCase() === repository.toLowerCase();
    this.wording = { ...wording, mentions: wording.mentions.filter(isOurs) };
    this.neighbours = known.nearby(commit.position).filter((other) => sharesFile(commit.shape, other.shape));
    this.undone = mirrored(commit.shape);
  }

  named(name: string | null | undefined): Known[] {
    return name ? this.known.named(name, this.commit.position) : [];
  }

  /** The commit that each mention means, choosing among namesakes by `fit` and then the newest. */
  mentioned(
    { claim, by }: { claim?: LinkKind; by?: "title" | "number" },
    fit: (other: Known) => number = () => 0,
  ): Known[] {
    const mentions = this.wording.mentions
      .filter((mention) => !claim || mention.claim === claim)
      .filter((mention) => !by || isTitle(mention) === (by === "title"));
    return uniq(
      mentions.flatMap(
        ({ names }) =>
          maxBy(
            names.flatMap((name) => this.named(name)),
            fit,
          ) ?? [],
      ),
    );
  }

  /** True also where either's files are unknown. */
  mayOverlap = (other: Known): boolean =>
    other.shape.size === 0 || this.commit.shape.size === 0 || sharesFile(this.commit.shape, other.shape);

  undoes = (other: Known): number => likeness(this.undone, other.shape);
  repeats = (other: Known): number => likeness(this.commit.shape, other.shape);

  isOut = (other: Known): boolean => this.known.graph.standing(other.sha).state === "reverted";

  /** The share of the other's title that this commit's message repeats. */
  echoes = (other: Known): number => {
    const ours = wordsOf(`${this.commit.subject} ${this.commit.body.slice(0, 1000)}`);
    const theirs = [...wordsOf(other.subject)];
    return theirs.filter((word) => ours.has(word)).length / Math.max(1, theirs.length);
  };

  /** Whether its diff is exactly the inverse of theirs together; null where a diff is not known. */
  inverts(others: Known[]): boolean | null {
    const ids = others.flatMap(({ patchId }) => patchId ?? []);
    return this.commit.patchId && ids.length === others.length ? inversePatchId(...ids) === this.commit.patchId : null;
  }
}
