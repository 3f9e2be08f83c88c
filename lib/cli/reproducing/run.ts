import { existsSync } from "node:fs";
import path from "node:path";
import { runRecipe, type RunResult } from "@/lib/act/repro/run";
import type { Reproduction } from "@/lib/api/reproduction";
import { dataFolder } from "@/lib/config";
import { UserError } from "@/lib/errors";
import { repositoryFolder } from "@/lib/git/folder";
import { isUrl } from "@/lib/git/location";
import { withScratchCheckout } from "@/lib/git/scratch";
import { confirm } from "../shared/confirm";
import { recipeLines, showOutput, untilInterrupted } from "../shared/running";
import type { ConnectionOptions, JsonOption } from "../shared/options";
import { print, printable } from "../shared/print";

export interface RunFlags extends ConnectionOptions, JsonOption {
  repo?: string;
  tries: number;
  yes?: boolean;
}

const VERDICTS: Record<RunResult["outcome"], string> = {
  "same-signature": "Reproduced: the same signature appeared.",
  passed: "Not reproduced: it passed here.",
  "other-failure": "Not reproduced: it failed here, but with another signature.",
  "did-not-build": "Not reproduced: it did not build here.",
  "not-run": "Not reproduced: the test is absent at this commit, or unsupported on this machine.",
};

function repositoryFor({ repository: location }: Reproduction, { repo, data }: RunFlags): string {
  const folder =
    repo ?? (!isUrl(location) && existsSync(location) ? location : repositoryFolder(dataFolder(data), { location }));
  if (!folder) throw new UserError("invalid", `Name your clone of ${location} with --repo.`);
  return path.resolve(folder);
}

function announce(reproduction: Reproduction, repository: string): string {
  const { builder, revision } = reproduction;
  const where = `As on ${builder.name}, in a scratch checkout ($SRC) of ${repository} at ${revision ?? "HEAD"}:\n`;
  return [where, ...recipeLines(reproduction)].join("\n");
}

function run(
  { recipe, revision }: Reproduction,
  repository: string,
  flags: RunFlags,
  signal: AbortSignal,
): Promise<RunResult> {
  const onOutput = showOutput();
  async function attempts({ dir }: { dir: string }): Promise<RunResult> {
    const options = { checkout: dir, buildDir: path.join(dir, ".botsheriff-build"), signal, onOutput };
    let result = await runRecipe(recipe, options);
    for (let tried = 1; tried < flags.tries && result.outcome === "passed"; tried++) {
      result = await runRecipe({ ...recipe, steps: recipe.steps.slice(-1) }, options);
    }
    return result;
  }
  return withScratchCheckout(repository, revision ?? "HEAD", attempts, { signal });
}

export async function confirmAndRun(reproduction: Reproduction, flags: RunFlags): Promise<void> {
  const repository = repositoryFor(reproduction, flags);
  console.error(printable(announce(reproduction, repository)));
  if (!flags.yes && !(await confirm("Run these commands?"))) throw new UserError("conflict", "Nothing was run.");
  const result = await untilInterrupted((signal) => run(reproduction, repository, flags, signal));
  const { builder, revision, recipe } = reproduction;
  print(flags, { ...result, builder: builder.name, revision, signature: recipe.signature }, ({ outcome, failures }) =>
    [VERDICTS[outcome], ...failures.slice(0, 5).map(({ kind, message }) => `  ${kind}: ${message}`)].join("\n"),
  );
  if (result.outcome !== "same-signature") process.exitCode = 1;
}
