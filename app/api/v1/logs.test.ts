import { range } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { downloadLog, getLog, getLogLines, searchLog } from "@/lib/api/logs";
import { storeLog } from "@/lib/db/logs";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { failingTests } from "@/lib/testing/master/model";

const lab = masterPerTest();

async function stored(text: string[] | null) {
  lab.model.build("bot");
  await lab.watch();
  return (await storeLog(lab.instance.db, 1, { stepNumber: 0, name: "stdio", text, parse: false })).id;
}

test("any run of lines of a log of many chunks reads as it was written", async () => {
  const lines = range(50_000).map((index) => `line ${index + 1} é ${".".repeat(index % 200)}`);
  const id = await stored(lines.map((line) => `${line}\n`));
  expect(await lab.instance.db.logChunk.count()).toBeGreaterThan(16);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 50_100 }), fc.integer({ min: 1, max: 5000 }), async (from, count) => {
      const read = await lab.instance.api(getLogLines, { id, from, count });
      expect(read.lines.join("\n")).toBe(lines.slice(from - 1, from - 1 + count).join("\n"));
    }),
    { numRuns: 30 },
  );
  expect((await (await lab.instance.api(downloadLog, { id })).text()) === `${lines.join("\n")}\n`).toBe(true);
  expect((await lab.instance.api(searchLog, { id, q: "line 49999 " })).items).toMatchObject([{ line: 49_999 }]);
});

test("a search takes its text literally, sees through colours, and is paged", async () => {
  const id = await stored(["a.*b Error: one\nnothing\n\u001B[31merror\u001B[0m: two\nerror: three"]);
  const search = (input: object) => lab.instance.api(searchLog, { id, q: "error: ", ...input });
  const first = await search({ limit: 2 });
  expect(first.items).toEqual([
    { line: 1, text: "a.*b Error: one" },
    { line: 3, text: "error: two" },
  ]);
  expect(await search({ cursor: first.next })).toEqual({ items: [{ line: 4, text: "error: three" }], next: null });
  expect((await search({ matchCase: true })).items).toHaveLength(2);
  expect((await search({ q: ".*" })).items).toHaveLength(1);
});

test("a log names its build and where its failures stand", async () => {
  lab.model.build("bot", failingTests("Suite :: a.ll"));
  await lab.watch();
  expect(await lab.instance.api(getLog, { id: 1 })).toMatchObject({
    ...{ bot: { name: "bot" }, build: { number: 1 }, step: { name: "check" }, capped: null, failureCount: 1 },
    failures: [{ kind: "assertion", test: "Suite :: a.ll", log: { cause: 16 } }],
  });
});

test("a pruned log says so", async () => {
  const id = await stored(null);
  expect((await lab.instance.api(getLog, { id })).pruned).toBe(true);
  await expect(lab.instance.api(downloadLog, { id })).rejects.toThrow(/has been deleted/);
});
