import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { borrowObjects } from "./checkout";
import { resolveCommit } from "./revisions";
import { git } from "./run";

export interface ScratchCheckout {
  dir: string;
  /** Moves to a revision and gives its hash. Edits to tracked files are dropped; build output stays. */
  checkout: (revision: string) => Promise<string>;
}

export interface ScratchOptions {
  /** The folder to make it in; the default is the system's temporary one. */
  parent?: string;
  /** Only the top folder's files are written, which is enough for merging and takes a second on LLVM. */
  sparse?: boolean;
  signal?: AbortSignal;
}

/**
 * A throwaway checkout of `revision` from `repository`, which is a user's checkout or a `repositoryFolder`.
 * It borrows the objects, so it is quick and leaves no trace there.
 */
export async function withScratchCheckout<T>(
  repository: string,
  revision: string,
  use: (scratch: ScratchCheckout) => Promise<T>,
  { parent = tmpdir(), sparse = false, signal }: ScratchOptions = {},
): Promise<T> {
  const first = await resolveCommit(repository, revision);
  await mkdir(parent, { recursive: true });
  const dir = await mkdtemp(path.join(parent, "botsheriff-scratch-"));
  const checkout = async (wanted: string): Promise<string> => {
    const sha = await resolveCommit(repository, wanted);
    await git(dir, ["checkout", "--quiet", "--force", "--detach", sha], { signal });
    return sha;
  };
  try {
    await borrowObjects(repository, dir, { bare: false });
    if (sparse) await git(dir, ["sparse-checkout", "init", "--cone"]);
    await checkout(first);
    return await use({ dir, checkout });
  } finally {
    await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
