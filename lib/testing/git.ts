import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import path from "node:path";
import { execaSync } from "execa";
import { onTestFinished } from "vitest";

const ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: "author-1",
  GIT_AUTHOR_EMAIL: "author-1@example.com",
  GIT_COMMITTER_NAME: "author-1",
  GIT_COMMITTER_EMAIL: "author-1@example.com",
};

/** A real repository with the branch `main`, deleted when the test ends. */
export class TestRepository {
  readonly dir = mkdtempSync(path.join(tmpdir(), "botsheriff-repo-"));
  readonly url = `file://${this.dir}`;

  /** With arguments, it is made by `git clone` with them. */
  constructor(...clone: string[]) {
    onTestFinished(() => rmSync(this.dir, { recursive: true, force: true }));
    this.git(...(clone.length > 0 ? ["clone", ...clone, "."] : ["init", "--initial-branch=main"]));
  }

  git(...args: string[]): string {
    return execaSync("git", args, { cwd: this.dir, env: ENVIRONMENT }).stdout;
  }

  get head(): string {
    return this.git("rev-parse", "HEAD");
  }

  /** Null deletes a file. Gives the hash. */
  commit(message: string, files: Record<string, string | Buffer | null> = {}): string {
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(this.dir, name);
      mkdirSync(path.dirname(file), { recursive: true });
      if (content === null) rmSync(file);
      else writeFileSync(file, content);
    }
    this.git("add", "--all");
    this.git("commit", "--allow-empty", "--message", message);
    return this.head;
  }

  /** Starts the history with many commits at once, a day apart and ending today. Gives their hashes, oldest first. */
  fill(count: number): string[] {
    const today = Math.floor(Date.now() / 1000);
    const stream = Array.from({ length: count }, (_, n) =>
      [
        "commit refs/heads/main",
        `committer author-1 <author-1@example.com> ${today - (count - n) * 86_400} +0000`,
        `data <<END\nChange ${n}\nEND`,
        `M 644 inline counter.txt\ndata <<END\n${n}\nEND\n`,
      ].join("\n"),
    );
    execaSync("git", ["fast-import", "--quiet"], { cwd: this.dir, input: stream.join("\n") });
    this.git("reset", "--hard");
    return this.git("rev-list", "--reverse", "main").split("\n");
  }
}
