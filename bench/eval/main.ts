import { createInterface } from "node:readline";

/** Each takes one case and gives its answer, from the code that the product runs. */
const JOBS = new Map<string, () => Promise<(input: unknown) => object>>([
  ["suspects", async () => (await import("./suspects")).answerSuspects],
  ["bisect", async () => (await import("./bisect")).answerBisect],
  ["chains", async () => (await import("./chains")).answerChains],
]);

const load = JOBS.get(process.argv[2] ?? "");
if (load) {
  const answer = await load();
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim()) console.log(JSON.stringify(answer(JSON.parse(line))));
  }
} else {
  console.error(`Usage: npm run -s eval -- ${[...JOBS.keys()].join("|")} < cases.jsonl`);
  process.exitCode = 2;
}
