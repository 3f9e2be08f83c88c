import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TestRepository } from "@/lib/testing/git";
import { inversePatchId } from "@/lib/triage/chains/patch-id";
import { readCoChanges, readDiffs } from "./diffs";
import { checkLocation, normalizeLocation, webUrlOf } from "./location";
import { readCommits } from "./read-commits";
import { listRange, resolveCommit } from "./revisions";
import { GitError } from "./run";
import { withScratchCheckout } from "./scratch";

const body = (line) => `void Driver::Build(int n) {\n  a();\n  ${line}\n}\n`;

test("commit facts are read from any files and messages, whatever the user's settings", async () => {
  const repo = new TestRepository();
  for (const setting of ["diff.noprefix=true", "color.ui=always", "diff.renames=copies"])
    repo.git("config", ...setting.split("="));
  const odd = 'dir/é "x" b/y.c';
  const root = repo.commit("Start", { "a.cpp": body("b();"), "t.ll": "; RUN: opt\n", gone: "x\n" });
  const changed = repo.commit("A subject that\nwraps\n\nBody.", {
    "a.cpp": body("c();"),
    "t.ll": "; RUN: opt\n; XFAIL: *\n",
    gone: null,
    [odd]: `++ b/x\n${root}\nold\rdiff --git a/z b/z\n`,
    "z.bin": Buffer.from([0, 1]),
  });
  repo.git("revert", "--no-edit", "HEAD");
  const shas = [root, changed, repo.head, repo.commit("Empty")];
  const [first, second, revert, empty] = await readCommits(repo.dir, shas);
  expect(first.files).toHaveLength(3);
  expect(second).toMatchObject({
    subject: "A subject that",
    body: "wraps\n\nBody.",
    authorEmail: "author-1@example.com",
  });
  expect(second.hunks).toEqual(["Driver::Build"]);
  expect(second.files).toEqual([
    { path: "a.cpp", added: 1, removed: 1 },
    { path: odd, added: 3, removed: 0, status: "created" },
    { path: "gone", added: 0, removed: 1, status: "deleted" },
    { path: "t.ll", added: 1, removed: 0, tests: "disables" },
    { path: "z.bin", added: null, removed: null, status: "created" },
  ]);
  expect(revert.patchId).toBe(inversePatchId(second.patchId));
  expect(revert.files[3].tests).toBe("enables");
  expect(empty).toMatchObject({ sha: shas[3], files: [], patchId: null });

  const [diff] = (await readDiffs(repo.dir, [changed, "f".repeat(40)])).get(changed);
  expect(diff).toMatchObject({ path: "a.cpp", hunks: [{ firstLine: 3, added: ["  c();"], removed: ["  b();"] }] });
  expect(await readCoChanges(repo.dir, changed, ["z.bin"])).toEqual([expect.arrayContaining(["a.cpp", "z.bin"])]);
});

test("a merge stands for its side branch", async () => {
  const repo = new TestRepository();
  const start = repo.commit("Start");
  repo.git("switch", "--create", "side");
  repo.commit("Side", { "side.c": "1\n" });
  repo.git("switch", "main");
  const main = repo.commit("Main", { "main.c": "1\n" });
  repo.git("merge", "--no-edit", "side");
  expect(await listRange(repo.dir, start, "main")).toEqual([main, repo.head]);
  expect(await readCommits(repo.dir, [repo.head])).toMatchObject([{ files: [{ path: "side.c" }] }]);
});

test("a scratch checkout moves between commits and leaves no trace", async () => {
  const repo = new TestRepository();
  const [old] = [repo.commit("One", { "lib/a": "1" }), repo.commit("Two", { "lib/a": "2" })];
  const used = await withScratchCheckout(repo.dir, "main", async ({ dir, checkout }) => {
    expect(await checkout("main~1")).toBe(old);
    expect(readFileSync(path.join(dir, "lib/a"), "utf8")).toBe("1");
    return dir;
  });
  expect([existsSync(used), repo.git("worktree", "list").split("\n").length]).toEqual([false, 1]);
  for (const revision of ["--all", "-h", "main\nmain", ""]) {
    await expect(resolveCommit(repo.dir, revision)).rejects.toMatchObject({ code: "not-found" });
  }
});

test.each([
  "--upload-pack=true",
  "ext::true",
  "ftp://example.com/a.git",
  "ssh://-x/a.git",
  "https://user:secret@example.com/a.git",
  "https://secret@example.com/a.git",
  "https://example.com/a.git?token=secret",
  "user:secret@example.com:a.git",
  "a\nb",
  " ",
])("the location %j is refused without being repeated", (location) => {
  expect(() => normalizeLocation(location)).toThrow(/^The git repository (?!.*secret)/);
});

test("locations and git's errors are shown without credentials", () => {
  for (const remote of [
    "git@github.com:a/b.git",
    "https://user:secret@github.com/a/b",
    "ssh://git@github.com/a/b.git/",
  ]) {
    expect(webUrlOf(remote)).toBe("https://github.com/a/b");
  }
  expect(
    new GitError("fetch", "fatal: cannot read 'https://user:secret@example.com/a?key=secret'").message,
  ).not.toContain("secret");
});

test("a location is checked on the spot, and git never prompts", async () => {
  const repo = new TestRepository();
  repo.commit("Start");
  repo.git("branch", "--move", "trunk");
  for (const location of [repo.dir, repo.url]) {
    expect(await checkLocation(location)).toEqual({ location, branch: "trunk", webUrl: null });
    await expect(checkLocation(location, "main")).rejects.toThrow('has no branch "main"');
    await expect(checkLocation(location, "--all")).rejects.toThrow("not the name of a git branch");
  }
  const server = createServer((_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end());
  onTestFinished(() => void server.close());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  await expect(checkLocation(`http://127.0.0.1:${server.address().port}/a.git`)).rejects.toThrow(/prompts disabled/);
});
