import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { parseText } from "@/lib/parse";
import { TestRepository } from "@/lib/testing/git";
import { rankSuspects } from "@/lib/triage/suspects";
import { effectOnTest } from "@/lib/triage/suspects/failing-test";
import { readCommits } from "./read-commits";
import { listRange } from "./revisions";
import { loadDiffFacts } from "./suspect-diffs";

const FILE = "llvm/lib/IR/Fold.cpp";
const TEST = "llvm/test/Other/widths.ll";
const LINES = range(100).map((index) => `step(${index});`);
const text = (lines) => `${lines.join("\n")}\n`;

async function rank(repository, base, evidence) {
  const candidates = await readCommits(repository.dir, await listRange(repository.dir, base, "HEAD"));
  const { suspects } = rankSuspects({
    evidence,
    candidates,
    diffs: await loadDiffFacts(repository.dir, evidence, candidates),
  });
  return suspects.map(({ reasons, ...suspect }) => ({ ...suspect, reasons: reasons.map(({ text }) => text) }));
}

test("of the commits that change a file, the one at the failing line leads, though later ones moved it", async () => {
  const repository = new TestRepository();
  const base = repository.commit("Import", { [FILE]: text(LINES) });
  const broken = LINES.with(49, "step(-1);");
  const culprit = repository.commit("Change", { [FILE]: text(broken) });
  const shifted = broken.toSpliced(5, 2).toSpliced(0, 0, ...range(32).map((index) => `first(${index});`));
  repository.commit("Change", { [FILE]: text(shifted) });
  const comment = repository.commit("Change", { [FILE]: text(shifted.toSpliced(80, 0, "  // Why.", "")) });
  const evidence = parseText(`opt: /src/${FILE}:80: void fold(): Assertion \`N >= 0' failed.`);
  const suspects = await rank(repository, base, evidence);
  expect(suspects[0].sha).toBe(culprit);
  expect(suspects[0].reasons).toContain("changes `Fold.cpp:80`, named in the failure");
  expect(suspects[2]).toMatchObject({ sha: comment, reasons: expect.arrayContaining(["only comments"]) });
});

test("a name in the changed lines leads to the commit that removed it", async () => {
  const repository = new TestRepository();
  const base = repository.commit("Import", {
    "llvm/lib/A/One.cpp": "int widenAll() {}\n",
    "llvm/lib/A/Two.cpp": "int narrow() {}\n",
  });
  const culprit = repository.commit("Change", { "llvm/lib/A/One.cpp": "int widen() {}\n" });
  repository.commit("Change", { "llvm/lib/A/Two.cpp": "int shrink() {}\n" });
  const [top, second] = await rank(repository, base, parseText("ld.lld: error: undefined symbol: widenAll()"));
  expect(top).toMatchObject({ sha: culprit, reasons: ["its changed lines hold `widenAll`, named in the failure"] });
  expect(top.probability).toBeGreaterThan(2 * second.probability);
});

test("a source that usually changes with the failing test leads", async () => {
  const repository = new TestRepository();
  for (const version of ["1", "2", "3", "4"]) repository.commit("Work", { [FILE]: version, [TEST]: version });
  const base = repository.commit("Work", { "llvm/lib/IR/Print.cpp": "1", [TEST]: "5" });
  repository.commit("Change", { "llvm/lib/IR/Print.cpp": "2" });
  const culprit = repository.commit("Change", { [FILE]: "5" });
  const [top, second] = await rank(repository, base, { text: "LLVM :: Other/widths.ll" });
  expect(top.sha).toBe(culprit);
  expect(top.reasons).toContain(`changes \`Fold.cpp\`, which often changes together with \`${TEST}\``);
  expect(second.reasons.join()).not.toContain("together");
});

test("commits that git lacks, and test names that are not paths, do no harm", async () => {
  const repository = new TestRepository();
  repository.commit("Import", { [FILE]: "1" });
  const [known] = await readCommits(repository.dir, [repository.commit("Change", { [FILE]: "2" })]);
  const evidence = { text: "LLVM :: ../../../outside.ll\nLLVM :: --output=x\nLLVM :: :(glob)*" };
  const diffs = await loadDiffFacts(repository.dir, evidence, [known, { ...known, sha: "0".repeat(40) }]);
  expect([...diffs.commits.keys()]).toEqual([known.sha]);
});

test("adding the failing test, and enabling it, are told from other changes", async () => {
  const repository = new TestRepository();
  const shas = [
    repository.commit("Add", { [TEST]: "; RUN: true\n" }),
    repository.commit("Disable", { [TEST]: "; XFAIL: *\n; RUN: true\n" }),
    repository.commit("Enable", { [TEST]: "; RUN: true\n" }),
    repository.commit("Add another", { "llvm/test/Other/depths.ll": "; RUN: true\n" }),
  ];
  const [failure] = parseText("Failed Tests (1):\n  LLVM :: Other/widths.ll\n\nTesting Time: 1s\n").failures;
  expect((await readCommits(repository.dir, shas)).map(effectOnTest(failure))).toEqual(["adds", null, "enables", null]);
});
