import { execa } from "execa";
import { UserError } from "@/lib/errors";
import type { Outcome } from "@/lib/triage/bisect";

export interface Verdict {
  outcome: Outcome;
  note: string;
}

const CANNOT_TEST = 125;
/** A shell's words for "not executable" and "not found". */
const SHELL_TROUBLE = [126, 127];

/** Runs the user's own command line, and reads its exit code as `git bisect run` does. */
export async function runCommand(command: string, cwd: string, signal?: AbortSignal): Promise<Verdict> {
  // Standard output is kept for the result.
  const result = await execa(command, {
    shell: true,
    cwd,
    stdio: ["ignore", 2, 2],
    reject: false,
    cancelSignal: signal,
  });
  signal?.throwIfAborted();
  const { exitCode } = result;
  const note = exitCode === undefined ? `ended by ${result.signal ?? result.code}` : `exit code ${exitCode}`;
  if (exitCode === undefined || exitCode >= 128)
    throw new UserError("conflict", `The command gave up the search (${note}).`);
  if (SHELL_TROUBLE.includes(exitCode)) {
    throw new UserError(
      "invalid",
      `The shell could not run the command (${note}). It runs in a scratch checkout, so give a script outside the repository by its full path.`,
    );
  }
  return { outcome: exitCode === 0 ? "pass" : exitCode === CANNOT_TEST ? "skip" : "fail", note };
}
