import { range } from "es-toolkit";
import { COMPILE_ERROR, litOutput, shellLog } from "./logs";
import { failingTests, type Ending, type MasterModel } from "./model";

const BUILDERS = 4;

function endingOf(commit: number, builder: number): Ending {
  const phase = commit % 8;
  if (phase === 2 || phase === 3) return failingTests(`Suite :: break-${Math.floor(commit / 8)}.ll`);
  if (phase === 5 && builder === 0) {
    // Several pages, and several chunks.
    const noise = range(12_000).map((line) => `[${line}/12000] Building CXX object lib/CMakeFiles/Part${line}.cpp.o`);
    return {
      result: "failure",
      steps: [{ name: "build", result: "failure", logs: { stdio: shellLog([...noise, COMPILE_ERROR].join("\n")) } }],
    };
  }
  if (phase === 6 && builder === 1) {
    const stdio = shellLog(litOutput([], { summary: false }), { exitCode: null });
    return { result: "retry", steps: [{ name: "check", result: "retry", logs: { stdio } }] };
  }
  return {};
}

/** Four builders build each commit from `from` on. Of every eight, two break a test, one a compile, and one loses a worker. */
export function buildCommits(model: MasterModel, commits: string[], from = 0): void {
  for (const [index, revision] of [...commits.entries()].slice(from)) {
    model.change(revision);
    for (const builder of range(BUILDERS)) model.build(`bot-${builder}`, { revision, ...endingOf(index, builder) });
  }
}
