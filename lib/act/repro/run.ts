import { mkdir } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";
import { mapValues } from "es-toolkit";
import type { Recipe, RecipeStep, Word } from "@/lib/api/reproduction";
import { UserError } from "@/lib/errors";
import { createParser } from "@/lib/parse";
import type { Failure } from "@/lib/parse/failure";

export interface RunOptions {
  checkout: string;
  /** Kept between runs, it makes them incremental. */
  buildDir: string;
  signal?: AbortSignal;
  onOutput?: (bytes: Uint8Array) => void;
}

export interface RunResult {
  /** `not-run`: the test is absent at this commit, or unsupported on this machine. That is not a pass. */
  outcome: "same-signature" | "passed" | "other-failure" | "did-not-build" | "not-run";
  failures: Failure[];
}

const BUILD_FAULTS: Failure["kind"][] = ["compile-error", "link-error", "configure-error"];
const SOME_PASSED = /^ *(?:Passed(?: With Retry)?|Expected Passes) *: [1-9]|^\[ {2}PASSED {2}\] [1-9]/m;
const NONE_RAN =
  /^ *(?:Unsupported|Skipped|Expectedly Failed)(?: Tests)? *: [1-9]|did not (?:match|discover) any tests|\] 0 tests/m;
const TAIL_BYTES = 200;

async function runStep(step: RecipeStep, { checkout, buildDir, signal, onOutput }: RunOptions) {
  const folders = { SRC: path.resolve(checkout), BUILD: path.resolve(buildDir) };
  const expand = (word: Word): string =>
    word.map((part) => (typeof part === "string" ? part : folders[part.folder])).join("");
  const [program = "", ...args] = step.argv.map(expand);
  const child = execa(program, args, {
    cwd: folders[step.cwd ?? "BUILD"],
    env: mapValues(step.environment, expand),
    stdin: "ignore",
    all: true,
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  const parser = createParser({ failed: true });
  let [somePassed, noneRan, tail] = [false, false, ""];
  for await (const bytes of child.all as AsyncIterable<Buffer>) {
    parser.write(bytes);
    onOutput?.(bytes);
    const text = tail + bytes.toString("latin1");
    somePassed ||= SOME_PASSED.test(text);
    noneRan ||= NONE_RAN.test(text);
    tail = text.slice(-TAIL_BYTES);
  }
  const { failed, code } = await child;
  signal?.throwIfAborted();
  if (code === "ENOENT" && !path.isAbsolute(program))
    throw new UserError("unavailable", `${program} is not installed.`);
  return { failed, skipped: noneRan && !somePassed, failures: failed ? parser.end().failures : [] };
}

/** Runs a recipe's steps, with no shell between, and compares what fails with what the bot saw. */
export async function runRecipe({ steps, signature, failsIn }: Recipe, options: RunOptions): Promise<RunResult> {
  await mkdir(options.buildDir, { recursive: true });
  for (const step of steps) {
    const { failed, skipped, failures } = await runStep(step, options);
    if (failures.some((failure) => failure.signature === signature)) return { outcome: "same-signature", failures };
    if (skipped && step.phase === "test" && !failures.some(({ test }) => test))
      return { outcome: "not-run", failures: [] };
    if (!failed) continue;
    // A check target builds before it tests.
    const inBuilding = step.phase === "test" && failures.some(({ kind, test }) => !test && BUILD_FAULTS.includes(kind));
    return {
      outcome: step !== steps.at(-1) || (inBuilding && failsIn === "test") ? "did-not-build" : "other-failure",
      failures,
    };
  }
  return { outcome: "passed", failures: [] };
}
