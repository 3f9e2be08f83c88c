import { expect, test, vi } from "vitest";
import { setPatterns } from "@/lib/api/patterns";
import { drainJobs } from "@/lib/jobs/drain";
import * as parse from "@/lib/parse";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { shellLog } from "@/lib/testing/master/logs";
import { failingTests } from "@/lib/testing/master/model";
import { reparseJob } from "./parse";

const FATAL = "a line on which the parser has a fault";

function giveTheParserAFault() {
  const { createParser } = parse;
  vi.spyOn(parse, "createParser").mockImplementation((options) => {
    const parser = createParser(options);
    const write = (bytes) => {
      if (Buffer.from(bytes).includes(FATAL)) throw new Error("a fault");
      parser.write(bytes);
    };
    return { ...parser, write };
  });
}

const lab = masterPerTest({ allJobs: true });

const failWith = (bot: string, output: string) =>
  lab.model.build(bot, {
    revision: lab.commits[1],
    result: "failure",
    steps: [{ name: "package", result: "failure", logs: { stdio: shellLog(output) } }],
  });
const failures = () => lab.instance.db.failure.findMany({ orderBy: { buildId: "asc" } });

test("new patterns have stored logs parsed again, quietly, and leave alone what comes out the same", async () => {
  const { api, db } = lab.instance;
  await lab.watch();
  failWith("odd", "licence server unreachable");
  lab.model.build("usual", { revision: lab.commits[1], ...failingTests("Suite :: a.ll") });
  await lab.sync();
  const [odd, usual] = await failures();
  expect(odd).toMatchObject({ detail: { recognised: false } });
  lab.master.requests.length = 0;

  await api(setPatterns, { patterns: [{ contains: "licence server unreachable", kind: "infra" }] });
  await drainJobs(lab.instance, [reparseJob]);
  expect(await failures()).toMatchObject([{ kind: "infra" }, usual]);
  expect(await db.triageTask.findMany()).toMatchObject([{ buildId: odd?.buildId, quiet: true }]);
  expect(lab.master.requests).toEqual([]);
});

test("a new parser version does too, but keeps the failures of a log whose text is gone", async () => {
  const { db } = lab.instance;
  for (const bot of ["kept", "pruned"]) lab.model.build(bot, failingTests("Suite :: a.ll"));
  await lab.watch();
  const [kept, pruned] = await failures();
  await db.failure.updateMany({ data: { signature: "of the old parser" } });
  await db.log.updateMany({ data: { parserVersion: parse.PARSER_VERSION - 1 } });
  await db.log.update({ where: { id: pruned!.logId! }, data: { pruned: true, chunks: { deleteMany: {} } } });
  await lab.instance.finishWork();
  expect((await failures()).map(({ signature }) => signature)).toEqual([kept?.signature, "of the old parser"]);
});

test("a log on which the parser has a fault leaves its step unknown, and holds up no other", async () => {
  giveTheParserAFault();
  failWith("first", FATAL);
  lab.model.build("second", failingTests("Suite :: a.ll"));
  expect(await lab.watch()).toMatchObject({ health: "ok" });
  expect(await failures()).toMatchObject([{ stableTest: "Suite :: a.ll" }]);
  expect(await lab.instance.db.step.findFirst({ where: { name: "package" } })).toMatchObject({ ranToEnd: false });
});
