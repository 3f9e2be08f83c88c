import { z } from "zod";
import type { Outcome } from "./search";

/** The failure as one builder shows it. */
export const soughtSchema = z.object({
  step: z.string(),
  failures: z.array(z.object({ signature: z.string(), test: z.string().nullable() })),
});

export type Sought = z.infer<typeof soughtSchema>;

export interface BuildRecord {
  green: boolean;
  steps: { name: string; passed: boolean; ranToEnd: boolean }[];
  /** At least those with a signature or a test that is sought. */
  failures: { signature: string; test: string | null }[];
}

/** A build passed only if it got far enough to show the failure. A checkout or compile error is never a "fail". */
export function judgeBuild(
  { green, steps, failures }: BuildRecord,
  sought: Sought,
): { outcome: Outcome; note: string | null } {
  if (green) return { outcome: "pass", note: null };
  const sameTest = failures.filter(({ test }) => sought.failures.some((wanted) => wanted.test === test));
  const isSought = sameTest.some(({ signature }) => sought.failures.some((wanted) => wanted.signature === signature));
  if (isSought) return { outcome: "fail", note: null };
  if (sameTest.some(({ test }) => test !== null)) return { outcome: "skip", note: "the test failed in another way" };
  const step = steps.find(({ name }) => name === sought.step);
  // Outside tests, a step stops at its first error, which hides any other.
  const isOfTests = sought.failures.every(({ test }) => test !== null);
  if (step?.passed || (isOfTests && step?.ranToEnd)) return { outcome: "pass", note: null };
  return { outcome: "skip", note: "the build did not get far enough" };
}
