import { isGreen, type BuildResult } from "@/lib/api/builds";
import type { StepRecord } from "../adapter";

const MARKED: Record<string, BuildResult> = {
  STEP_WARNINGS: "warnings",
  BUILD_WARNINGS: "warnings",
  STEP_FAILURE: "failure",
  BUILD_FAILED: "failure",
  STEP_EXCEPTION: "exception",
  BUILD_EXCEPTION: "exception",
};

const BY_SEVERITY: (BuildResult | null)[] = [null, "skipped", "success", "warnings", "failure", "exception", "retry"];

const worst = (a: BuildResult | null, b: BuildResult): BuildResult | null =>
  BY_SEVERITY.indexOf(a) > BY_SEVERITY.indexOf(b) ? a : b;

/** The master cuts a long name, and adds `_1` to a repeated one. */
const isNamed = ({ name }: StepRecord, marked: string): boolean =>
  marked.trim().startsWith(name.trim()) || marked.startsWith(name.replace(/_\d+$/, ""));

/**
 * Follows the markers in a script's log, which the master turned into the steps after it. Those steps' own results
 * are not to be trusted: one that fails soon after it opens is shown as a success.
 */
export class Annotations {
  private readonly subSteps: StepRecord[] = [];

  constructor(
    private readonly parent: StepRecord,
    private readonly later: StepRecord[],
  ) {}

  read(line: string, lineNumber: number): void {
    if (!line.startsWith("@@@")) return;
    const current = this.subSteps.at(-1);
    const name = /^@@@BUILD_STEP (.*)@@@/.exec(line)?.[1];
    const next = this.later[this.subSteps.length];
    if (name !== undefined && next && isNamed(next, name)) {
      if (current) current.lastLine = lineNumber - 1;
      this.subSteps.push({
        ...next,
        result: worst(next.result, "success"),
        parent: this.parent.number,
        firstLine: lineNumber,
      });
    }
    const marked = MARKED[/^@@@([A-Z_]+)@@@/.exec(line)?.[1] ?? ""];
    if (current && marked) current.result = worst(current.result, marked);
  }

  /** The sub-steps with their lines and true results. */
  end(lineCount: number, exitCode: number | undefined): StepRecord[] {
    const last = this.subSteps.at(-1);
    if (!last) return [];
    last.lastLine = lineCount;
    if (exitCode === 0) return this.subSteps;
    const killed = exitCode === undefined || exitCode < 0;
    if (killed || this.subSteps.every(({ result }) => isGreen(result))) {
      last.result = worst(last.result, this.parent.result ?? "failure");
    }
    // An exit code after an earlier failure may only repeat it, or may be this sub-step's own.
    last.ranToEnd = false;
    return this.subSteps;
  }
}
