import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { range } from "es-toolkit";
import { addCommit, createBareRepository } from "@/lib/demo/history";
import { startReplay } from "@/lib/demo/replay";
import { litOutput, shellLog } from "@/lib/testing/master/logs";
import { failingTests, MasterModel, type Ending } from "@/lib/testing/master/model";

export const MARKUP = `<img src=x onerror="document.title='markup'"><b>bold</b>`;
export const MARKUP_TEST = `Suite :: ${MARKUP}.ll`;
/** Its lines are taller than any browser lets an element be. */
export const LONG_LOG = { lines: 2_000_000, failureAfter: 1_500_000, needlesAt: [7, 1_999_000] };
export const MANY_TESTS = 5000;

const failedStep = (output: string): Ending => ({
  result: "failure",
  steps: [{ name: "check", result: "failure", logs: { stdio: shellLog(output) } }],
});

function longOutput(): string {
  const lines = range(LONG_LOG.lines).map((index) => (LONG_LOG.needlesAt.includes(index) ? `Needle ${index}` : "."));
  lines[LONG_LOG.failureAfter] = `\x1b[1;35mcoloured\x1b[0m\n${litOutput(["Suite :: far-down.ll"])}`;
  return lines.join("\n");
}

function markupOutput(): string {
  const longName = `toy::${"VeryLongName".repeat(170)}`;
  const stack = [
    ` #0 0x000055d0c0a01234 ${longName}() /srv/worker/src/lib/Fold.cpp:12:3`,
    " #1 0x000055d0c0a05678 main /srv/worker/src/tools/opt.cpp:5:3",
  ];
  return litOutput([MARKUP_TEST]).replace("Width > 0' failed.", `${MARKUP}' failed.\n${stack.join("\n")}`);
}

/** A master with what pages find hard: markup in every text, a very long log and frame, and thousands of failures. */
export async function startAwkwardMaster() {
  const root = await mkdtemp(path.join(tmpdir(), "botsheriff-awkward-"));
  const repository = path.join(root, "project.git");
  await createBareRepository(repository);
  const model = new MasterModel();
  model.now = Math.floor(Date.now() / 1000) - 3600;

  const commits: string[] = [];
  for (const message of ["Start", `Add ${MARKUP}\n\nWith ${MARKUP} in the body.`]) {
    const commit = { author: "author-1 <author-1@example.com>", time: model.now, files: { "lib/Fold.cpp": message } };
    commits.push(await addCommit(repository, "main", commits.at(-1), { ...commit, message }));
  }
  const endings = {
    [`markup ${MARKUP}`]: failedStep(markupOutput()),
    "long-log": failedStep(longOutput()),
    "many-tests": failingTests(...range(MANY_TESTS).map((index) => `Suite :: many/case-${index}.ll`)),
    steady: {},
  };
  for (const [builder, ending] of Object.entries(endings)) {
    model.build(builder, { revision: commits[0] });
    model.build(builder, { revision: commits[1], ...ending });
  }

  const replay = await startReplay(model);
  return {
    url: replay.url,
    repository,
    commits,
    model,
    async close() {
      replay.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}
