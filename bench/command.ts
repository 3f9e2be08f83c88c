import { median, takeWhile } from "es-toolkit";
import { botsheriff } from "@/e2e/support/product";
import { timed } from "./measure";

/** Its words up to the first argument, and a mark if there is one. */
export function commandName(args: string[]): string {
  const words = takeWhile(args, (word) => /^(?:--)?[a-z]{1,12}$/.test(word)).slice(0, 2);
  return [...words, ...(words.length < args.length ? ["…"] : [])].join(" ");
}

/** The median time of a whole process. */
export async function timeCommand(
  args: string[],
  options: Parameters<typeof botsheriff>[1],
  rounds = 5,
): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const [ms, { stderr }] = await timed(() => botsheriff(args, options));
    // Not the exit code, which for some commands is their answer.
    if (/^(?:botsheriff|error):/m.test(stderr)) throw new Error(stderr);
    times.push(ms);
  }
  return median(times);
}
