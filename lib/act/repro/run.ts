import type { Recipe } from "@/lib/api/reproduction";
import type { Failure } from "@/lib/parse/failure";

export interface RunOptions {
  checkout: string;
  /** Kept between runs, it makes them incremental. */
  buildDir: string;
  signal?: AbortSignal;
  onOutput?: (bytes: Uint8Array) => void;
}

export interface RunResult {
  outcome: "same-signature" | "passed" | "other-failure" | "did-not-build";
  failures: Failure[];
}

export type RunRecipe = (recipe: Recipe, options: RunOptions) => Promise<RunResult>;
