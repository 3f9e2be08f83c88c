import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { loadDiffFacts } from "@/lib/git/suspect-diffs";
import { rankSuspects, type Ranking, type SuspectsQuery } from "@/lib/triage/suspects";
import type { Pass } from "./pass";

/** Every build of a failing bot describes its incidents again, and asking git for the same diffs would be most of that. */
const rankings = new LRUCache<string, Ranking>({ max: 500 });

/** `candidates` are oldest first. Diffs are used where the repository is at hand. */
export async function rank(
  { branch, context }: Pass,
  query: SuspectsQuery,
  { withDiffs = true } = {},
): Promise<Ranking> {
  const folder = withDiffs ? branch.folder : null;
  const asked = { ...query, mayLackCommits: branch.mayLackCommits };
  const name = createHash("md5")
    .update(
      JSON.stringify([
        folder,
        { ...asked, candidates: query.candidates.map(({ sha, subject, files }) => [sha, subject, files.length]) },
      ]),
    )
    .digest("hex");
  const known = rankings.get(name);
  if (known) return known;
  try {
    const diffs = folder ? await loadDiffFacts(folder, query.evidence, query.candidates) : undefined;
    const ranking = rankSuspects({ ...asked, diffs });
    rankings.set(name, ranking);
    return ranking;
  } catch (err) {
    context.log.warn({ err }, "suspects are ranked without their diffs, which could not be read");
    return rankSuspects(asked);
  }
}
