import { existsSync } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { askGit, git, gitLines } from "./run";

// The user's repository is only ever read.

export interface Tip {
  sha: string;
  /** A remote has it, so it holds none of the user's unpushed work. */
  published: boolean;
}

/** The remote that the branch comes from. In a fork's clone that is `upstream`, whatever the branch tracks. */
export async function checkoutRemote(checkout: string, branch: string): Promise<{ name: string; url: string } | null> {
  const remotes = await gitLines(checkout, ["remote"]);
  const tracked = await askGit(checkout, ["config", "--get", `branch.${branch}.remote`]);
  const name = ["upstream", tracked, "origin", remotes[0]].find((name) => name && remotes.includes(name));
  const url = name && (await askGit(checkout, ["remote", "get-url", "--", name]));
  if (!name || !url) return null;
  return { name, url: url.startsWith(".") ? path.resolve(checkout, url) : url };
}

/** Where the checkout believes the branch to be: on its remote, then locally. */
export async function checkoutTips(checkout: string, branch: string): Promise<Tip[]> {
  const remote = await checkoutRemote(checkout, branch);
  const refs = [...(remote ? [`refs/remotes/${remote.name}/${branch}`] : []), `refs/heads/${branch}`];
  const found = await gitLines(checkout, ["for-each-ref", "--format=%(refname) %(objectname)", ...refs]);
  const shas = new Map(found.map((line) => line.split(" ") as [string, string]));
  return refs.flatMap((ref) => {
    const sha = shas.get(ref);
    return sha ? [{ sha, published: ref.startsWith("refs/remotes/") }] : [];
  });
}

/** Makes or refreshes a repository of ours that reads the objects of `source` in place. */
export async function borrowObjects(source: string, folder: string, { bare }: { bare: boolean }): Promise<void> {
  const [format, common = ""] = await gitLines(source, ["rev-parse", "--show-object-format", "--git-common-dir"]);
  const theirs = path.resolve(source, common);
  const ours = bare ? folder : path.join(folder, ".git");
  const alternates = path.join(ours, "objects", "info", "alternates");
  if (!existsSync(alternates)) {
    await mkdir(folder, { recursive: true });
    await git(folder, ["init", "--template=", `--object-format=${format}`, ...(bare ? ["--bare"] : [])]);
    await inheritPartialClone(source, folder);
    await writeFile(alternates, `${path.join(theirs, "objects")}\n`);
  }
  if (existsSync(path.join(theirs, "shallow")) && !existsSync(path.join(ours, "shallow"))) {
    await copyFile(path.join(theirs, "shallow"), path.join(ours, "shallow"));
  }
}

/** A partial clone lacks file contents until they are read. Ours gets them from the same remote, into itself. */
async function inheritPartialClone(source: string, folder: string): Promise<void> {
  const promisor = await askGit(source, ["config", "--name-only", "--get-regexp", "^remote\\..*\\.promisor$", "true"]);
  const url = promisor && (await askGit(source, ["config", "--get", promisor.replace(/promisor$/, "url")]));
  if (!url) return;
  await git(folder, ["config", "--", "remote.origin.url", url]);
  await git(folder, ["config", "remote.origin.promisor", "true"]);
  await git(folder, ["config", "remote.origin.partialCloneFilter", "blob:none"]);
}
