import { expect, onTestFinished, test, vi } from "vitest";
import { listFilings } from "@/lib/api/filings";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { revertableIncident } from "@/lib/testing/revertable";
import { botsheriff } from "../support/product";
import { PATIENCE } from "./scenario";

const app = instancePerTest();

test("a worker that is killed once GitHub has its post leaves it to be found, not sent again", async () => {
  const repo = new TestRepository();
  repo.commit("Start", { "fold.c": "a\n" });
  const { id, github, confirm, work } = await revertableIncident(app, repo, repo.commit("Fold", { "fold.c": "b\n" }));
  for (const [sent, kind] of ["comment", "issue", "pull"].entries()) {
    await confirm(kind);
    github.failOnce(/POST .*(?:comments|issues|pulls)$/, "late");
    const worker = botsheriff(["worker", "--data", app.dataDir], { env: { DATABASE_URL: app.databaseUrl } });
    onTestFinished(() => void worker.kill("SIGKILL"));
    await vi.waitUntil(() => github.posts.length > sent, PATIENCE);
    worker.kill("SIGKILL");
    await worker;
    expect((await app.api(listFilings, { id })).items.at(-1)).toMatchObject({ kind, state: "sending" });
    await vi.waitFor(async () => expect(await work()).toMatchObject({ kind, state: "filed" }), PATIENCE);
  }
  expect(github.posts.map(({ kind }) => kind)).toEqual(["comment", "issue", "pull"]);
});
