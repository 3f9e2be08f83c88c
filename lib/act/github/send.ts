import { isUtf8 } from "node:buffer";
import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import { messageOf } from "@/lib/errors";
import type { TreeChange } from "@/lib/git/try-revert";
import { shortSha } from "@/lib/triage/commit";
import { statusOf } from "./client";
import type { Draft } from "./draft";
import { postSchema, type Post } from "./look";

const shaOf = ({ data }: { data: unknown }): string => z.object({ sha: z.string() }).parse(data).sha;

/** Text goes inside the tree's one request, since GitHub limits how many writes a minute it takes. */
async function treeEntry(github: Octokit, { owner, repo }: Draft, { path, mode, sha, base64 }: TreeChange) {
  const entry = { path, mode, type: mode === "160000" ? ("commit" as const) : ("blob" as const) };
  if (base64 === undefined) return { ...entry, sha };
  const bytes = Buffer.from(base64, "base64");
  if (bytes.length > 0 && isUtf8(bytes) && !bytes.includes(0)) return { ...entry, content: bytes.toString() };
  return { ...entry, sha: shaOf(await github.git.createBlob({ owner, repo, content: base64, encoding: "base64" })) };
}

/** Makes the revert commit and a branch for it, whose name it gives. */
async function pushRevert(github: Octokit, draft: Draft): Promise<string> {
  const { owner, repo, commit } = draft;
  if (!commit) throw new Error("The draft of a pull request has no commit.");
  const entries = [];
  for (const change of commit.changes) entries.push(await treeEntry(github, draft, change));
  const tree = shaOf(await github.git.createTree({ owner, repo, base_tree: commit.baseTree, tree: entries }));
  const sha = shaOf(
    await github.git.createCommit({ owner, repo, tree, message: commit.message, parents: [commit.parent] }),
  );
  // The name stands for the content, so a branch that is there already is an earlier try's, and as good.
  const branch = `revert-${shortSha(draft.sha)}-${draft.confirmation.slice(0, 7)}`;
  await github.git.createRef({ owner, repo, ref: `refs/heads/${branch}`, sha }).catch((error: unknown) => {
    if (statusOf(error) !== 422 || !/already exists/i.test(messageOf(error))) throw error;
  });
  return branch;
}

async function create(github: Octokit, draft: Draft, base: string): Promise<{ data: unknown }> {
  const { kind, owner, repo, sha, pullRequest, title, body } = draft;
  if (kind === "issue") return github.issues.create({ owner, repo, title, body });
  if (kind === "pull")
    return github.pulls.create({ owner, repo, title, body, base, head: await pushRevert(github, draft), draft: true });
  return pullRequest
    ? github.issues.createComment({ owner, repo, issue_number: pullRequest, body })
    : github.repos.createCommitComment({ owner, repo, commit_sha: sha, body });
}

export async function sendDraft(github: Octokit, draft: Draft, base: string): Promise<Post> {
  return postSchema.parse((await create(github, draft, base)).data);
}
