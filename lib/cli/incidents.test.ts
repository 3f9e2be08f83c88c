import { expect, test } from "vitest";
import { botsheriff } from "@/e2e/support/product";
import { instancePerTest } from "@/lib/testing/instance";
import { Scenario } from "@/lib/testing/scenario";
import { assertion } from "@/lib/testing/tool-output";

const instance = instancePerTest();
const GVN = "llvm/lib/Transforms/Scalar/GVN.cpp";

test("it lists incidents, and shows one with its recommendation", async () => {
  const s = await Scenario.start(instance);
  s.build("bot", s.others());
  const culprit = s.commit({ subject: "[GVN] Forward \x1b[2Jloads", files: [GVN] });
  const tests = { "LLVM :: Transforms/GVN/load.ll": assertion("llvm::GVNPass::processLoad", GVN) };
  for (const position of [culprit, s.others()]) s.build("bot", position, { tests });
  await s.play();
  const sha = s.sha(culprit).slice(0, 10);
  const run = (...args) =>
    botsheriff(["incidents", "--data", instance.dataDir, ...args], { env: { DATABASE_URL: instance.databaseUrl } });

  expect((await run()).stdout).toMatch(
    new RegExp(`\n1 +Failing on 1 bot +${sha}\\w* 9\\d% +Revert now +- +assertion: .*load\\.ll`),
  );
  const { stdout } = await run("1");
  expect(stdout).toMatch(
    new RegExp(`Revert now: ${sha}[^]*What would change that[^]*Forward \\[2Jloads[^]*none of these`),
  );
  expect(JSON.parse((await run("--tab", "flaky", "--json")).stdout)).toEqual({ items: [], next: null });
  expect(await run("7")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Incident 7 was not found") });
});
