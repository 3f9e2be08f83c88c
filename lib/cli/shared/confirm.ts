import { createInterface } from "node:readline";

/** Asks on standard error, so that standard output holds only the result. No answer is a no. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  try {
    for await (const line of lines) return /^y(?:es)?$/i.test(line.trim());
    process.stderr.write("\n");
    return false;
  } finally {
    lines.close();
  }
}
