import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startProduct, type Product } from "@/e2e/support/product";
import { listRepositories, updateRepository } from "@/lib/api/repositories";
import { GITHUB_REPOSITORY, GITHUB_TOKEN, startGitHub, type MockGitHub } from "@/lib/testing/github";

export type FilingDemo = Product & { github: MockGitHub };

/** The demo, filing to a mock of GitHub that works on the demo's own repository. */
export async function startFilingDemo(): Promise<FilingDemo> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "demo-"));
  const github = await startGitHub(path.join(dataDir, "toy-project.git"));
  const demo = await startProduct("demo", { dataDir, env: { GITHUB_TOKEN, GITHUB_API_URL: github.url } });
  for (const { id } of (await demo.api(listRepositories, {})).items) {
    await demo.api(updateRepository, { id, github: GITHUB_REPOSITORY });
  }
  return {
    ...demo,
    github,
    async stop() {
      await demo.stop();
      await github.close();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}
