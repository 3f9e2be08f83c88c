import type { CommitRecord } from "../commit";
import type { ChainGraph } from "./graph";
import { pullRequestOf } from "./names";

type Mention = Pick<CommitRecord, "sha" | "subject" | "time">;

/** A commit as lists show it. `find` gives any commit of the graph. */
export function summarize(
  commit: Mention & Pick<CommitRecord, "authorName" | "authorEmail">,
  graph: ChainGraph,
  find: (sha: string) => Mention | undefined,
) {
  const { sha, subject, authorName, authorEmail } = commit;
  const { state, revertedBy, relandedBy } = graph.standing(sha);
  const mention = (other: string | null) => {
    const found = other === null ? undefined : find(other);
    return found ? { sha: found.sha, subject: found.subject, time: found.time.toISOString() } : null;
  };
  return {
    sha,
    subject,
    time: commit.time.toISOString(),
    authorName,
    authorEmail,
    pullRequest: pullRequestOf(subject),
    state,
    revertedBy: mention(revertedBy),
    relandedBy: mention(relandedBy),
    reverts: graph.linksFrom(sha, "reverts").map(({ to }) => to),
  };
}
