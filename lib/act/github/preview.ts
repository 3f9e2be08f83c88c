import { createHash } from "node:crypto";
import type { FilingKind, FilingPreview, FilingRequest } from "@/lib/api/filings";
import type { Context } from "@/lib/context";
import type { Repository } from "@/lib/db/generated/client";
import { githubRepositoryOf } from "@/lib/db/repositories";
import { UPLOAD_LIMITS } from "@/lib/git/try-revert";
import { shortSha } from "@/lib/triage/commit";
import { planRevert, type PlannedRevert } from "../revert/plan";
import { issueTitle, revertLines } from "../revert/texts";
import { githubSettings, PUBLIC_API } from "./client";
import { markerOf, type Draft } from "./draft";

const MAX_TITLE = 256;
/** GitHub answers 414 to an address of much over 8,000 bytes. */
const MAX_LINK = 8000;

type Texts = Pick<Draft, "kind" | "title" | "body">;

function textsOf({ kind, message, notice }: FilingRequest, { plan, story }: PlannedRevert): Texts {
  const subject = (message ?? plan.message).trim().split(/\r?\n/)[0] ?? "";
  const reverts = kind === "pull" ? [revertLines(plan.commits.map(({ commit }) => commit.sha))] : [];
  return {
    kind,
    title: (kind === "pull" ? subject : issueTitle(story)).slice(0, MAX_TITLE),
    // The marker goes first, where nothing that a person leaves unclosed can swallow it.
    body: `${[markerOf(kind, plan.culprit.sha), (notice ?? plan.notice).trim(), ...reverts].join("\n\n")}\n`,
  };
}

/** Where the repository's pages are. */
function siteOf({ webUrl }: Repository): string {
  const { origin, hostname } = new URL(webUrl ?? "https://github.com");
  return hostname.startsWith("github.") ? origin : "https://github.com";
}

/** The text is cut to what an address can hold. Comments cannot be prefilled. */
function linkFor({ kind, title, body }: Texts, { plan, branch }: PlannedRevert, name: string): string {
  const home = `${siteOf(branch.repository)}/${name}`;
  const { sha, pullRequest } = plan.culprit;
  if (kind === "comment")
    return pullRequest ? `${home}/pull/${pullRequest}#new_comment_field` : `${home}/commit/${sha}#comments`;
  const page =
    kind === "issue"
      ? "issues/new?"
      : `compare/${encodeURIComponent(branch.name)}...revert-${shortSha(sha)}?quick_pull=1&`;
  for (let length = body.length; ; length = Math.floor(length * 0.9)) {
    const text = length < body.length ? `${body.slice(0, length)}\n[cut off: paste the rest]` : body;
    const link = `${home}/${page}${new URLSearchParams({ title, body: text }).toString()}`;
    if (link.length <= MAX_LINK || length === 0) return link;
  }
}

function destinationOf(kind: FilingKind, { plan, branch }: PlannedRevert, name: string): string {
  const { sha, pullRequest } = plan.culprit;
  if (kind === "comment") return `A comment on ${name}${pullRequest ? `#${pullRequest}` : `@${shortSha(sha)}`}`;
  return kind === "issue"
    ? `A new issue in ${name}`
    : `A draft pull request into ${branch.name} of ${name}, from a new branch`;
}

function obstaclesInContent({ kind, notice, message }: FilingRequest, { plan, tree }: PlannedRevert): string[] {
  const { trial } = plan;
  if (trial.outcome === "already-reverted") return ["It is already reverted."];
  if (notice?.trim() === "") return ["The notice is empty."];
  if (kind !== "pull") return [];
  if (message?.trim() === "") return ["The commit message is empty."];
  if (trial.outcome === "conflicts") return ["The revert does not apply to the tip; resolve the conflicts by hand."];
  if (trial.outcome === "not-tried") return [`The revert could not be tried: ${trial.reason}`];
  return tree
    ? []
    : [`The revert is over ${UPLOAD_LIMITS.files} files or ${UPLOAD_LIMITS.bytes / 2 ** 20} MiB; push it by hand.`];
}

function obstaclesInSettings(kind: FilingKind, { branch, plan }: PlannedRevert, name: string | null): string[] {
  const { token, apiUrl } = githubSettings();
  const site = siteOf(branch.repository);
  if (!name) return ["The repository is not known to be on GitHub. Give its owner/name in the settings."];
  if (!token) {
    const push = kind === "pull" ? `, after pushing the revert as the branch revert-${shortSha(plan.culprit.sha)}` : "";
    return [`The server has no GITHUB_TOKEN. Copy the text, or open the link${push}.`];
  }
  // Otherwise a private server's text would go to whoever has the same name on github.com.
  const isElsewhere = site !== "https://github.com" && apiUrl === PUBLIC_API;
  return isElsewhere ? [`The repository is on ${site}. Set GITHUB_API_URL to its API.`] : [];
}

export interface Previewed {
  preview: FilingPreview;
  planned: PlannedRevert;
  /** Null while there are obstacles. */
  draft: Draft | null;
}

/** What a request would send. It asks GitHub nothing. */
export async function previewOf(context: Context, request: FilingRequest): Promise<Previewed> {
  const { kind } = request;
  const planned = await planRevert(context, request, kind === "pull");
  const { plan, branch, tree, commitId } = planned;
  const name = githubRepositoryOf(branch.repository);
  const texts = textsOf(request, planned);
  const earlier = await context.db.filing.findUnique({
    where: { commitId_kind: { commitId, kind } },
    omit: { draft: true },
  });
  const obstacles = [
    ...(earlier && earlier.state !== "refused"
      ? [`It is already ${earlier.url ? `filed: ${earlier.url}` : "being filed."}`]
      : []),
    ...obstaclesInContent(request, planned),
    ...obstaclesInSettings(kind, planned, name),
  ];
  const shown = {
    ...texts,
    destination: destinationOf(kind, planned, name ?? "the repository"),
    message: kind === "pull" ? (request.message ?? plan.message).replaceAll("\r\n", "\n") : null,
    patch: kind === "pull" && plan.trial.outcome === "clean" ? plan.trial.patch : null,
  };
  const confirmation = obstacles.length > 0 ? null : createHash("sha256").update(JSON.stringify(shown)).digest("hex");
  const preview = {
    ...shown,
    link: name && linkFor(texts, planned, name),
    cautions: plan.cautions,
    obstacles,
    confirmation,
  };
  if (!confirmation) return { preview, planned, draft: null };

  const [owner = "", repo = ""] = name?.split("/") ?? [];
  const { sha, pullRequest } = plan.culprit;
  const commit =
    tree && shown.message && "tip" in plan.trial ? { ...tree, message: shown.message, parent: plan.trial.tip } : null;
  return {
    preview,
    planned,
    draft: { ...texts, confirmation, owner, repo, branchId: branch.id, sha, pullRequest, commit },
  };
}
