import { expect, test } from "vitest";
import type { Http } from "../http";
import { logPages, MAX_LOG_LINES } from "./log-text";

/** Each page is one line that names its offset, as far as line `last`. */
async function pagesOf(num_lines: number, last = num_lines) {
  const json = async (_path: string, _schema: unknown, { offset }: { offset: number }) => ({
    logchunks: [{ content: offset < last ? `o${offset}\n` : "" }],
  });
  const pages = [];
  for await (const page of (await logPages({ json } as unknown as Http, {
    logid: 1,
    name: "stdio",
    type: "s",
    num_lines,
  }))!)
    pages.push(...page);
  return pages;
}

test("of a runaway log, the start and the end are fetched, and the gap is marked", async () => {
  const pages = await pagesOf(4 * MAX_LOG_LINES);
  expect(pages).toHaveLength(501);
  expect(pages.slice(399, 402)).toEqual(["o3990000", "h[botsheriff left out 15000000 lines here]", "o19000000"]);
});

test("a log that is pruned while it is read is not taken for whole", async () => {
  await expect(pagesOf(30_000, 10_000)).rejects.toThrow(/ends before its line 10001/);
});
