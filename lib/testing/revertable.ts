import { onTestFinished, vi } from "vitest";
import { createFiling, listFilings, previewFiling, type Filing, type FilingKind } from "@/lib/api/filings";
import { ensureBranch, ensureRepository, requestFetch } from "@/lib/db/repositories";
import { drainJobs } from "@/lib/jobs/drain";
import { filingJob } from "@/lib/jobs/filing/job";
import { historyJobs } from "@/lib/jobs/history";
import type { TestRepository } from "./git";
import { GITHUB_REPOSITORY, GITHUB_TOKEN, startGitHub } from "./github";
import type { TestInstance } from "./instance";

/** An incident that blames `culprit`, in a repository that a mock GitHub also serves. */
export async function revertableIncident(
  app: TestInstance,
  repo: TestRepository,
  culprit: string,
  excerpt = ["error: no match"],
) {
  const { db, api } = app;
  const github = await startGitHub(repo.dir);
  vi.stubEnv("GITHUB_API_URL", github.url).stubEnv("GITHUB_TOKEN", GITHUB_TOKEN);
  onTestFinished(() => github.close().finally(vi.unstubAllEnvs));

  const { id: repositoryId } = await ensureRepository(db, {
    location: repo.url,
    webUrl: `https://github.com/${GITHUB_REPOSITORY}`,
  });
  const { id: branchId } = await ensureBranch(db, repositoryId, "main");
  const details = {
    failure: { excerpt },
    bots: [{ builderId: 1, firstFailure: { id: 1, number: 7 } }],
    suspects: [{ sha: culprit, probability: 0.95, mark: null, reasons: [{ text: "changes `fold`", effect: "for" }] }],
    recommendation: { action: "revert-now", sha: culprit, reasons: [], wouldChange: [] },
  };
  const data = {
    branchId,
    suspectSha: culprit,
    message: "no match",
    test: "fold.ll",
    testCount: 1,
    failingBuilderCount: 1,
  };
  const { id } = await db.incident.create({ data: { ...data, details, tab: "open" } });
  await drainJobs(app, historyJobs);

  /** Runs the jobs as if every pause had passed, and gives the newest filing. */
  const work = async (timeoutMs = 60_000): Promise<Filing | undefined> => {
    await db.filing.updateMany({ where: { nextCheckAt: { not: null } }, data: { nextCheckAt: new Date() } });
    await drainJobs(app, [...historyJobs, filingJob(timeoutMs)]);
    return (await api(listFilings, { id })).items.at(-1);
  };
  return {
    id,
    github,
    work,
    fetch: () => requestFetch(db, repositoryId).then(() => drainJobs(app, historyJobs)),
    async confirm(kind: FilingKind): Promise<Filing> {
      const { confirmation } = await api(previewFiling, { id, kind });
      return api(createFiling, { id, kind, confirmation: confirmation ?? "" });
    },
  };
}
