import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import { splitMessage } from "@/lib/git/read-commits";
import { findLinks } from "@/lib/triage/chains";
import type { LinkableCommit } from "@/lib/triage/chains/known-commits";
import { statusOf } from "./client";
import { markerOf, type Draft } from "./draft";

export const postSchema = z.object({
  html_url: z.url({ protocol: /^https?$/ }),
  number: z.number().optional(),
  state: z.string().optional(),
  merged_at: z.string().nullish(),
  title: z.string().optional(),
  body: z.string().nullish(),
  created_at: z.string().optional(),
});

/** A comment, issue or pull request. */
export type Post = z.infer<typeof postSchema>;

const PAGE = 100;
/** How far other people's issues and pull requests are searched. Our own are searched for to the end. */
const MOST_PAGES = 10;

async function readPosts(
  list: (page: { page: number; per_page: number }) => Promise<{ data: unknown }>,
  goOn: (last: Post, page: number) => boolean,
): Promise<Post[]> {
  const posts: Post[] = [];
  for (let page = 1; ; page++) {
    const batch = z.array(postSchema).parse((await list({ page, per_page: PAGE })).data);
    posts.push(...batch);
    const last = batch[PAGE - 1];
    if (!last || !goOn(last, page)) return posts;
  }
}

export interface Search {
  landedAt: Date;
  confirmedAt: Date;
}

/** Lists, not the search API: its index lags, and would miss what a crash left a moment ago. */
export function readRelatedPosts(github: Octokit, draft: Draft, { landedAt, confirmedAt }: Search): Promise<Post[]> {
  const { kind, owner, repo, sha, pullRequest } = draft;
  if (kind === "comment") {
    return readPosts(
      (page) =>
        pullRequest
          ? github.issues.listComments({ owner, repo, issue_number: pullRequest, ...page })
          : github.repos.listCommentsForCommit({ owner, repo, commit_sha: sha, ...page }),
      () => true,
    );
  }
  const newestFirst = { owner, repo, state: "all", sort: "created", direction: "desc" } as const;
  return readPosts(
    (page) =>
      kind === "pull"
        ? github.pulls.list({ ...newestFirst, ...page })
        : github.issues.listForRepo({ ...newestFirst, ...page }),
    (last, page) => new Date(last.created_at ?? 0) >= (page < MOST_PAGES ? landedAt : confirmedAt),
  );
}

export const isOurs = ({ kind, sha }: Draft, { body }: Post): boolean => body?.includes(markerOf(kind, sha)) ?? false;

/** Whether a commit with this message would revert the culprit. */
function reverts({ owner, repo }: Draft, culprit: LinkableCommit, message: string): boolean {
  const commit = { sha: "", ...splitMessage(message), files: [], position: culprit.position + 1 };
  const links = findLinks([commit], { earlier: [culprit], repository: `${owner}/${repo}` });
  return links.some(({ kind, partial }) => kind === "reverts" && !partial);
}

/** Someone else's open pull request that reverts the same commit. */
export function findRival(draft: Draft, culprit: LinkableCommit, posts: Post[]): Post | undefined {
  if (draft.kind !== "pull") return undefined;
  return posts.find(({ state, title, body }) => state === "open" && reverts(draft, culprit, `${title}\n${body ?? ""}`));
}

const comparisonSchema = z.object({
  commits: z.array(z.object({ sha: z.string(), commit: z.object({ message: z.string() }) })),
});

/** A revert of the culprit among the commits that GitHub has beyond our tip. */
export async function findRevertAhead(
  github: Octokit,
  draft: Draft,
  culprit: LinkableCommit,
  { tip, branch }: { tip: string; branch: string },
): Promise<string | undefined> {
  const { owner, repo } = draft;
  try {
    const { data } = await github.repos.compareCommitsWithBasehead({ owner, repo, basehead: `${tip}...${branch}` });
    return comparisonSchema.parse(data).commits.find(({ commit }) => reverts(draft, culprit, commit.message))?.sha;
  } catch (error) {
    // GitHub does not have our tip, so it is not ahead of us.
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

export const remoteStateOf = ({ state, merged_at }: Post): string | null => (merged_at ? "merged" : (state ?? null));

export async function readPost(github: Octokit, { kind, owner, repo }: Draft, number: number): Promise<Post> {
  const reading =
    kind === "pull"
      ? github.pulls.get({ owner, repo, pull_number: number })
      : github.issues.get({ owner, repo, issue_number: number });
  return postSchema.parse((await reading).data);
}
