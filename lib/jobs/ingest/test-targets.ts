/** Ninja's `[finished/total]`, or `[unstarted/running/finished]` as LLVM's bots print it, for a target that runs tests. */
const TEST_TARGET =
  /^(?:[\d.]+ )?\[(\d+)\/(\d+)(?:\/(\d+))?\] (?:Running .*(?:tests?|suites?)\s*$|.*--target check-)/gm;

/** Ninja stops at the first suite that fails, so that suite's summary says nothing of those that were to follow. */
export class TestTargets {
  /** By the size of each ninja run, since one may be nested in another. */
  private readonly moreToCome = new Map<number, boolean>();

  /** Takes whole lines. */
  read(lines: Buffer): void {
    if (!lines.includes("] Running ") && !lines.includes("--target check-")) return;
    for (const [, first, second, third] of lines.toString().matchAll(TEST_TARGET)) {
      const [a, b] = [Number(first), Number(second)];
      if (third === undefined) this.moreToCome.set(b, b - a > 1);
      else this.moreToCome.set(a + b + Number(third), a > 0);
    }
  }

  get someDidNotRun(): boolean {
    return [...this.moreToCome.values()].includes(true);
  }
}
