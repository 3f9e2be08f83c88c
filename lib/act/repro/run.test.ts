import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { parseText } from "@/lib/parse";
import { runRecipe } from "./run";

const checkout = await mkdtemp(path.join(tmpdir(), "botsheriff-recipe-"));
afterAll(() => rm(checkout, { recursive: true }));

const assertion = (condition) => `opt: /b/llvm/lib/IR/Use.cpp:7: void f(): Assertion \`${condition}' failed.\n`;
const COMPILE_ERROR = "FAILED: a.o\nc++ -c a.cpp\na.cpp:1:1: error: unknown type name 'uint'\n";
const { signature } = parseText(assertion("A")).failures[0];

const step = (phase, output, code) => ({
  phase,
  environment: { OUTPUT: [output] },
  argv: [["sh"], ["-c"], [`printf %s "$OUTPUT"; exit ${code}`]],
});
const run = (steps, options = {}) =>
  runRecipe({ signature, failsIn: "test", steps }, { checkout, buildDir: path.join(checkout, "build"), ...options });

it.each([
  ["same-signature", [step("build", "", 0), step("test", assertion("A"), 1)]],
  ["other-failure", [step("test", assertion("B"), 1)]],
  [
    "other-failure",
    [step("test", "[ RUN      ] A.B\na.cpp:1: Failure\nFailed\n[  FAILED  ] A.B (0 ms)\n[  PASSED  ] 0 tests.\n", 1)],
  ],
  ["passed", [step("test", "error: filter did not match any tests\n  Passed: 1\n", 0)]],
  ["did-not-build", [step("build", "", 1), step("test", assertion("A"), 1)]],
  ["did-not-build", [step("test", COMPILE_ERROR, 1)]],
  ["not-run", [step("test", "Total Discovered Tests: 1\n  Unsupported: 1 (100.00%)\n", 0)]],
  ["not-run", [step("test", "error: did not discover any tests for provided path(s)\n", 2)]],
  ["not-run", [step("test", "[  PASSED  ] 0 tests.\n", 0)]],
])("tells %s", async (outcome, steps) => {
  expect((await run(steps)).outcome).toBe(outcome);
});

it("names a program that is not installed", async () => {
  const missing = { phase: "configure", environment: {}, argv: [["no-such-cmake"]] };
  await expect(run([missing])).rejects.toThrow("no-such-cmake is not installed");
});

it("gives no verdict once it is interrupted", async () => {
  const aborter = new AbortController();
  const hangs = { phase: "test", environment: {}, argv: [["sh"], ["-c"], ["echo begun; exec sleep 600"]] };
  await expect(run([hangs], { signal: aborter.signal, onOutput: () => aborter.abort() })).rejects.toThrow("aborted");
});
