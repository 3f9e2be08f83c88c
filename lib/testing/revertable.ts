import { onTestFinished, vi } from "vitest";
import { createFiling, listFilings, previewFiling, type Filing, type FilingKind } from "@/lib/api/filings";
import { addUploadSource, uploadBuild } from "@/lib/api/uploads";
import { requestFetch } from "@/lib/db/repositories";
import { drainJobs } from "@/lib/jobs/drain";
import { filingJob } from "@/lib/jobs/filing/job";
import { historyJobs } from "@/lib/jobs/history";
import type { TestRepository } from "./git";
import { GITHUB_REPOSITORY, GITHUB_TOKEN, startGitHub } from "./github";
import type { TestInstance } from "./instance";

/** A bot that `culprit` turned red, in a repository that a mock GitHub also serves. */
export async function revertableIncident(app: TestInstance, repo: TestRepository, culprit: string) {
  const { db, api } = app;
  const github = await startGitHub(repo.dir);
  vi.stubEnv("GITHUB_API_URL", github.url).stubEnv("GITHUB_TOKEN", GITHUB_TOKEN);
  onTestFinished(() => github.close().finally(vi.unstubAllEnvs));

  await api(addUploadSource, { repository: repo.url });
  const { id: repositoryId } = await db.repository.update({
    where: { location: repo.url },
    data: { webUrl: `https://github.com/${GITHUB_REPOSITORY}` },
  });
  let number = 0;
  const build = (revision: string, result: "success" | "failure") => {
    const body = `Build ${++number}\n${result === "failure" ? "lib/fold.c:1:1: error: unknown type name 'fold'" : ""}\n`;
    return api(
      uploadBuild,
      { builder: "linux", revision, result, number, url: `https://ci.example.com/${number}` },
      { body },
    );
  };
  await build(repo.git("rev-parse", `${culprit}^`), "success");
  await build(culprit, "failure");
  await build(culprit, "failure");
  await app.finishWork();
  const { id } = await db.incident.findFirstOrThrow({ where: { suspectSha: culprit } });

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
    build,
    fetch: () => requestFetch(db, repositoryId).then(() => drainJobs(app, historyJobs)),
    async confirm(kind: FilingKind): Promise<Filing> {
      const { confirmation } = await api(previewFiling, { id, kind });
      return api(createFiling, { id, kind, confirmation: confirmation ?? "" });
    },
  };
}
