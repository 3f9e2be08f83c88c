import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { botsheriff } from "@/e2e/support/product";
import { TestRepository } from "@/lib/testing/git";

const cwd = mkdtempSync(path.join(tmpdir(), "botsheriff-parse-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const ERROR = "a.c:3:1: error: no \x1b]0;title\x07type\n";
const fixture = (name) => path.resolve(import.meta.dirname, "../parse/fixtures", name);
const jsonLines = ({ stdout }) => stdout.split("\n").map((line) => JSON.parse(line));
function file(name, content) {
  writeFileSync(path.join(cwd, name), content);
  return name;
}

test("--json prints a line for each file, and goes on past one that cannot be read", async () => {
  const files = [file("red.log.gz", gzipSync(ERROR)), "missing.log", file("green.log", "ok\n")];
  const result = await botsheriff(["parse", "--json", ...files], { cwd });
  expect(jsonLines(result)).toMatchObject([
    { failures: [{ message: "no type" }] },
    { error: expect.stringContaining("no such file") },
    { failures: [] },
  ]);
  expect(result.exitCode).toBe(1);
});

test("the report shows the cause, and marks the frame that points at a component", async () => {
  const { stdout, exitCode } = await botsheriff(["parse", fixture("written/asan-uaf-three-stacks.log"), "-"], {
    input: "ok",
  });
  expect(stdout).toContain("> #0 llvm::TailMerger::rewireEdges  llvm/lib/Transforms/Utils/TailMerger.cpp:188");
  expect(stdout).toContain("freed by thread T0 here:");
  expect(stdout).toContain("standard input: no failures in 1 line");
  expect(exitCode).toBe(0);
});

test("a project's patterns come from its config file, and a bad one is refused", async () => {
  const run = (patterns) =>
    botsheriff(["parse", "--json", "--config", file("config.json", JSON.stringify({ patterns }))], {
      cwd,
      input: "PANIC in core",
    });
  expect(jsonLines(await run([{ contains: "PANIC in", kind: "crash" }]))).toMatchObject([
    { failures: [{ kind: "crash" }] },
  ]);
  expect(await run([{ contains: "PANIC" }])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("patterns.0.contains"),
  });
});

test("upload stores a file once, whether it is named or piped", async () => {
  const repository = new TestRepository();
  const args = [
    "upload",
    "--data",
    "data",
    "--repo",
    repository.dir,
    "--builder",
    "nightly",
    "--revision",
    repository.commit("one"),
    "--result",
    "failure",
  ];
  expect((await botsheriff([...args, file("build.log", ERROR)], { cwd })).stdout).toContain(
    "Stored the log file as build 1 of nightly",
  );
  expect(jsonLines(await botsheriff([...args, "--json"], { cwd, input: ERROR }))).toMatchObject([
    { duplicate: true, number: 1 },
  ]);
});
