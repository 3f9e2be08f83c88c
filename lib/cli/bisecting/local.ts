import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { runCommand, type Verdict } from "@/lib/act/bisect/command";
import { runRecipe, type RunResult } from "@/lib/act/repro/run";
import { markProbe, type Bisection } from "@/lib/api/bisections";
import type { Api } from "@/lib/api/client";
import { listIncidentReproductions, type Recipe } from "@/lib/api/reproduction";
import { UserError } from "@/lib/errors";
import { checkRepository } from "@/lib/git/revisions";
import { withScratchCheckout } from "@/lib/git/scratch";
import { shortSha } from "@/lib/triage/commit";
import { confirm } from "../shared/confirm";
import { recipeLines, showOutput, untilInterrupted } from "../shared/running";
import { printable } from "../shared/print";

interface LocalOptions {
  incident: number;
  repo: string;
  run?: string;
  yes?: boolean;
  builderId?: number;
}

const VERDICTS: Record<RunResult["outcome"], Verdict> = {
  "same-signature": { outcome: "fail", note: "the same failure" },
  passed: { outcome: "pass", note: "the recipe passed" },
  "other-failure": { outcome: "skip", note: "it failed in another way" },
  "did-not-build": { outcome: "skip", note: "it did not build" },
  "not-run": { outcome: "skip", note: "the test did not run" },
};

/** A recipe is made from a bot's log, so a person sees it before it runs. */
async function agreedRecipe(api: Api, { incident, builderId, yes }: LocalOptions): Promise<Recipe> {
  const { items } = await api(listIncidentReproductions, { id: incident, limit: 50 });
  const chosen = items.find(({ builder }) => builder.id === (builderId ?? builder.id));
  if (!chosen?.recipe.steps.length)
    throw new UserError("conflict", "No recipe is known for this incident. Give a command with --run.");
  const heading = `Each probe runs this in a scratch checkout ($SRC), as on ${chosen.builder.name}:\n`;
  console.error(printable([heading, ...recipeLines(chosen)].join("\n")));
  if (!yes && !(await confirm("Run it?")))
    throw new UserError("conflict", "Nothing was run. Confirm with --yes, or give a command with --run.");
  return chosen.recipe;
}

/** A test that a later commit adds cannot fail before it, as the bot found too. */
function verdictOf({ outcome }: RunResult, { commits }: Bisection, sha: string): Verdict {
  const isTooEarly =
    commits.findLastIndex(({ test }) => test === "adds") > commits.findIndex((commit) => commit.sha === sha);
  return outcome === "not-run" && isTooEarly
    ? { outcome: "pass", note: "the test is not there yet" }
    : VERDICTS[outcome];
}

/** Probes in a scratch checkout until the search ends. Each result is stored at once. */
export async function bisectLocally(
  api: Api,
  options: LocalOptions,
  start: () => Promise<Bisection>,
): Promise<Bisection> {
  await checkRepository(options.repo);
  const test = options.run ?? (await agreedRecipe(api, options));
  let bisection = await start();
  const first = bisection.next?.sha;
  if (!first) return bisection;
  const parent = await mkdtemp(path.join(tmpdir(), "botsheriff-bisect-"));

  async function probe(checkout: string, sha: string, signal: AbortSignal): Promise<Verdict> {
    if (typeof test === "string") return runCommand(test, checkout, signal);
    const onOutput = showOutput();
    return verdictOf(
      await runRecipe(test, { checkout, buildDir: path.join(parent, "build"), signal, onOutput }),
      bisection,
      sha,
    );
  }

  return untilInterrupted((signal) =>
    withScratchCheckout(
      options.repo,
      first,
      async ({ dir, checkout }) => {
        while (bisection.next) {
          const { sha, subject } = bisection.next;
          console.error(printable(`Trying ${shortSha(sha)} ${subject}`));
          await checkout(sha);
          const verdict = await probe(dir, sha, signal);
          bisection = await api(markProbe, { id: bisection.id, sha, origin: "local", ...verdict });
          console.error(`${shortSha(sha)}: ${verdict.outcome} (${verdict.note}). ${bisection.summary}`);
        }
        return bisection;
      },
      { parent, signal },
    ),
  ).finally(() => rm(parent, { recursive: true, force: true, maxRetries: 3 }));
}
