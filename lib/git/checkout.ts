import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { difference } from "es-toolkit";
import { resolveCommits } from "./revisions";
import { askGit, git, gitLines } from "./run";

// The user's repository is only ever read.

interface Remote {
  name: string;
  url: string;
}

/** The remote that the branch comes from. In a fork's clone that is `upstream`, whatever the branch tracks. */
export async function checkoutRemote(checkout: string, branch: string): Promise<Remote | null> {
  const remotes = await gitLines(checkout, ["remote"]);
  if (remotes.length === 0) return null;
  const tracked = await askGit(checkout, ["config", "--get", `branch.${branch}.remote`]);
  const name = ["upstream", tracked, "origin", remotes[0]].find((name) => name && remotes.includes(name));
  const url = name && (await askGit(checkout, ["remote", "get-url", "--", name]));
  if (!name || !url) return null;
  return { name, url: url.startsWith(".") ? path.resolve(checkout, url) : url };
}

/** Where the branch is in the checkout, and where it last saw it on its remote. */
export async function checkoutTips(
  checkout: string,
  branch: string,
): Promise<{ remote: Remote | null; published: string | null; local: string | null }> {
  const remote = await checkoutRemote(checkout, branch);
  const [published, local] = [`refs/remotes/${remote?.name ?? "origin"}/${branch}`, `refs/heads/${branch}`];
  const shas = await resolveCommits(checkout, [published, local]);
  return { remote, published: shas.get(published) ?? null, local: shas.get(local) ?? null };
}

/** What the project's default branch may be, likeliest first. The one checked out may be the user's own work. */
export async function likelyBranches(checkout: string): Promise<string[]> {
  const [remote, local] = await Promise.all(
    ["refs/remotes/origin/HEAD", "HEAD"].map((ref) => askGit(checkout, ["symbolic-ref", ref])),
  );
  return [remote, "main", "master", local].flatMap(
    (ref) => ref?.replace(/^refs\/(?:heads|remotes\/origin)\//, "") ?? [],
  );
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
  await inheritShallowEnds(theirs, ours);
}

/** The commits whose parents a shallow repository lacks. */
export async function shallowEnds(gitDir: string): Promise<string[]> {
  const file = path.join(gitDir, "shallow");
  return existsSync(file) ? (await readFile(file, "utf8")).split("\n").filter(Boolean) : [];
}

async function inheritShallowEnds(theirs: string, ours: string): Promise<void> {
  const known = await shallowEnds(ours);
  const fresh = difference(await shallowEnds(theirs), known);
  // Ours may have been deepened past them.
  const parents = await resolveCommits(
    ours,
    fresh.map((sha) => `${sha}^`),
  );
  const ends = fresh.filter((sha) => !parents.has(`${sha}^`));
  if (ends.length > 0) await writeFile(path.join(ours, "shallow"), `${[...known, ...ends].join("\n")}\n`);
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
