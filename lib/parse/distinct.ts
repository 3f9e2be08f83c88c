import type { Failure } from "./failure";
import { isShard, stableTestName, testPath } from "./test-names";

export interface Entry {
  failure: Failure;
}

/** It says that something failed, and next to nothing about why. */
export function isVague({ recognised, kind, stacks, mismatch }: Failure): boolean {
  return !recognised || (kind === "crash" && !stacks.length) || (kind === "filecheck" && !mismatch);
}

function detailOf(failure: Failure): number {
  return (isVague(failure) ? 0 : 4) + (failure.stacks.length ? 2 : 0) + (failure.command ? 1 : 0);
}

/** A shard whose failing case is not known. */
const isBareShard = ({ test, stableTest }: Failure): boolean =>
  test !== null && isShard(test) && stableTest === stableTestName(test);

function keyOf(failure: Failure): string {
  const { test, stableTest, kind, file, line, signature } = failure;
  if (test) return `test ${isBareShard(failure) ? test : stableTest}`;
  // A second copy of an assertion may come with a debugger's stack, and so with another signature.
  return kind === "assertion" && file
    ? `${kind} ${file} ${line}`
    : `${signature} ${kind === "compile-error" || kind === "ubsan" ? line : ""}`;
}

function isRepeat(known: Failure, next: Failure): boolean {
  if (known.test) return known.kind === next.kind || isVague(known) || isVague(next);
  if (known.target && next.target && known.target !== next.target && known.kind !== "infra") return false;
  return known.signature === next.signature || !known.stacks.length || !next.stacks.length;
}

const MAX_COMPARISONS = 200;

/** Keeps each failure once, in the order of first mention and in its most detailed copy. */
export class DistinctFailures<T extends Entry> {
  readonly entries: T[] = [];
  private readonly byKey = new Map<string, number[]>();
  private readonly tests = new Set<string>();
  private readonly unnamed: number[] = [];

  add(entry: T): void {
    const { failure } = entry;
    if (!failure.command && !failure.excerpt.length && this.absorbMention(failure)) return;
    const key = keyOf(failure);
    const peers = this.byKey.get(key) ?? [];
    const twin = peers.slice(0, MAX_COMPARISONS).find((index) => isRepeat(this.failureAt(index) ?? failure, failure));
    if (failure.test) this.tests.add(failure.test);
    if (twin !== undefined) {
      if (detailOf(failure) > detailOf(this.failureAt(twin) ?? failure)) this.entries[twin] = entry;
      return;
    }
    const index = this.entries.push(entry) - 1;
    peers.push(index);
    this.byKey.set(key, peers);
    if ((!failure.test || isBareShard(failure)) && this.unnamed.length < MAX_COMPARISONS) this.unnamed.push(index);
  }

  hasTest(test: string): boolean {
    return this.tests.has(test);
  }

  private failureAt(index: number): Failure | undefined {
    return this.entries[index]?.failure;
  }

  /** A bare mention of a test may repeat its name, or give one to a failure whose heading was cut off. */
  private absorbMention({ test, stableTest, kind }: Failure): boolean {
    if (!test || !stableTest || kind !== "test-failure") return false;
    if (this.tests.has(test) || this.byKey.has(`test ${stableTest}`)) return true;
    const path = `/${testPath(stableTest)}`;
    const position = this.unnamed.findIndex((index) => {
      const known = this.failureAt(index);
      if (known?.test)
        return (!known.recognised || known.kind === "gtest") && stableTest.startsWith(`${known.stableTest}/`);
      return [known?.file, known?.command, known?.programArguments].some((text) =>
        text?.replace(/\\+/g, "/").includes(path),
      );
    });
    const [index = -1] = position < 0 ? [] : this.unnamed.splice(position, 1);
    const known = this.entries[index];
    if (!known) return false;
    this.entries[index] = { ...known, failure: { ...known.failure, test: known.failure.test ?? test, stableTest } };
    this.byKey.set(`test ${stableTest}`, [index]);
    return true;
  }
}
