import { expect, test } from "vitest";
import { botsheriff } from "@/e2e/support/product";
import { TestRepository } from "@/lib/testing/git";

const LOG = "/b/llvm/lib/IR/Fold.cpp:1:5: error: unknown type name 'Width'\n";

function history() {
  const repository = new TestRepository();
  repository.commit("Import", { "llvm/lib/IR/Fold.cpp": "int a;\n" });
  const culprit = repository.commit("Widen \x1b[2J", { "llvm/lib/IR/Fold.cpp": "Width a;\n" });
  repository.commit("Describe folding", { "llvm/docs/Fold.rst": "Width\n" });
  return { repository, culprit };
}

test("it ranks a range from a log, in words and as JSON", async () => {
  const { repository, culprit } = history();
  const args = ["suspects", "-", "--repo", repository.dir, "--range", "HEAD~2.."];
  const [words, json] = await Promise.all([
    botsheriff(args, { input: LOG }),
    botsheriff([...args, "--json"], { input: LOG }),
  ]);
  expect(words.stdout).toMatch(new RegExp(`^ 9\\d%  ${culprit.slice(0, 12)}  Widen \\[2J\n +\\+ changes`));
  expect(words.stdout).toMatch(/- only docs\n.*none of these$/);
  expect(JSON.parse(json.stdout).suspects.map(({ sha }) => sha)).toEqual([culprit, repository.head]);
});

test.each([
  ["HEAD..HEAD~2", LOG, /holds no commits/, 2],
  ["HEAD", LOG, /GOOD\.\.BAD/, 2],
  ["--output=x..HEAD", LOG, /no commit "--output=x"/, 1],
  ["HEAD~2..HEAD", "", /empty/, 2],
])("the range %s with the log %j is refused", async (range, input, message, exitCode) => {
  const result = await botsheriff(["suspects", "-", "--repo", history().repository.dir, `--range=${range}`], { input });
  expect(result).toMatchObject({ exitCode, stdout: "", stderr: expect.stringMatching(message) });
});
