import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";
import { addCommit, createBareRepository, type PlainCommit } from "@/lib/demo/history";
import { found } from "@/lib/errors";
import type { Change, Edit } from "./types";

const PROJECT = path.join(import.meta.dirname, "..", "project");
const FIRST_PULL_REQUEST = 100;
const AUTHORS = 5;

export type StoryCommit = PlainCommit & { sha: string };

export interface StoryRepository {
  /** Oldest first. */
  commits: StoryCommit[];
  /** Lands the changes on main at once, and gives the new tip. */
  push: (changes: Change[]) => Promise<string>;
}

async function readProject(): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const entry of await readdir(PROJECT, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile()) files[path.relative(PROJECT, file)] = await readFile(file, "utf8");
  }
  return files;
}

function applied(text: string, { file, from, to }: Edit): string {
  if (from === undefined) return text + to;
  const parts = text.split(from);
  if (parts.length !== 2) throw new Error(`${file} holds ${parts.length - 1} times: ${from}`);
  return parts.join(to);
}

/** A bare repository that holds the toy project. */
export async function createStoryRepository(folder: string): Promise<StoryRepository> {
  const tree = await readProject();
  const commits: StoryCommit[] = [];
  const positions = new Map<string, number>();

  async function commit(branch: string, message: string, files: PlainCommit["files"]): Promise<string> {
    const name = `author-${(commits.length % AUTHORS) + 1}`;
    const plain = { author: `${name} <${name}@example.com>`, time: Math.floor(Date.now() / 1000), message, files };
    const sha = await addCommit(folder, branch, commits.at(-1)?.sha, plain);
    commits.push({ ...plain, sha });
    return sha;
  }

  function messageOf({ subject, body }: Change): string {
    const message = `${subject} (#${FIRST_PULL_REQUEST + commits.length})\n${body ? `\n${body}\n` : ""}`;
    return message.replace(/\{(#?)(\w+)\}/g, (_, asPullRequest: string, id: string) => {
      const position = found(positions.get(id), id);
      return asPullRequest ? `#${FIRST_PULL_REQUEST + position}` : found(commits[position], id).sha;
    });
  }

  await createBareRepository(folder);
  await commit("main", "Start the toy optimiser\n", { ...tree });
  return {
    commits,
    async push(changes) {
      let tip = "";
      for (const change of changes) {
        const files: PlainCommit["files"] = {};
        for (const edit of change.edits) {
          const file = `toy/${edit.file}`;
          files[file] = tree[file] = applied(found(tree[file], file), edit);
        }
        if (change.id) positions.set(change.id, commits.length);
        tip = await commit("next", messageOf(change), files);
      }
      await execa("git", ["update-ref", "refs/heads/main", tip], { cwd: folder });
      return tip;
    },
  };
}
