import { StringDecoder } from "node:string_decoder";
import { powershell, sh } from "@/lib/act/repro/shells";
import type { Reproduction } from "@/lib/api/reproduction";
import { UserError } from "@/lib/errors";
import { printable } from "./print";

/** Written from the very steps that will run. */
export function recipeLines({ recipe, shell, needs, lacks }: Reproduction): string[] {
  return [
    ...recipe.steps.flatMap((shell === "sh" ? sh : powershell).step),
    "",
    ...needs.map((need) => `Needs ${need}.`),
    ...lacks,
  ];
}

/** Gives a function that shows a build's output, which must not drive the terminal. */
export function showOutput(): (bytes: Uint8Array) => void {
  const decoder = new StringDecoder();
  return (bytes) => void process.stderr.write(printable(decoder.write(bytes)));
}

/** Ctrl-C ends the work rather than the process, so that scratch folders are removed. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new UserError("conflict", "Interrupted."));
  // Not `once`: execa ends the process on a signal that it finds nobody else listening for.
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return work(stop.signal).finally(() => process.off("SIGINT", interrupt).off("SIGTERM", interrupt));
}
