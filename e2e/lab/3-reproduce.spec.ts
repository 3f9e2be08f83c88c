import { mkdtemp } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";
import { botsheriff } from "@/e2e/support/product";
import { listIncidentReproductions } from "@/lib/api/reproduction";
import { parseText } from "@/lib/parse";
import { expect, test } from "./fixtures";
import { setLuck } from "./luck";
import { BREAKS } from "./story/story";
import { BUILDERS } from "./story/types";

async function folderWith(live, luck) {
  const folder = await mkdtemp(path.join(live.lab.root, "user-"));
  await setLuck(folder, luck);
  return folder;
}

for (const name of Object.keys(BREAKS)) {
  test(`the script reproduces ${name} with the same signature`, async ({ live }) => {
    const { id, signatures } = await live.incident(name);
    const [{ script, recipe }] = (await live.product.api(listIncidentReproductions, { id })).items;
    const cwd = await folderWith(live, { hashSeed: "1" });
    const { all, exitCode } = await execa("sh", ["-c", script], {
      cwd,
      env: { TMPDIR: cwd },
      all: true,
      reject: false,
    });
    expect(exitCode, all).not.toBe(0);
    expect(
      parseText(all).failures.map(({ signature }) => signature),
      all,
    ).toEqual([recipe.signature]);
    expect(signatures.map(({ signature }) => signature)).toContain(recipe.signature);
  });
}

test("repro --run shows the commands, asks, and says whether the same signature appeared", async ({ live }) => {
  const truth = await live.played();
  const env = { TMPDIR: await folderWith(live, { hashSeed: "001" }) };
  const repro = async (name, args, input) =>
    botsheriff(["repro", String((await live.incident(name)).id), "--run", "--data", live.product.dataDir, ...args], {
      env,
      input,
    });

  const refused = await repro("intermittent", [], "n\n");
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringMatching(/cmake -G Ninja.*Nothing was run/s),
  });
  expect(refused.stderr).not.toContain("Configuring done");

  const onThirdTry = await repro("intermittent", ["--bot", BUILDERS.sanitizer], "y\n");
  expect(onThirdTry).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Reproduced/) });

  const outcomeAt = async (at) =>
    JSON.parse((await repro("miscompile", ["--yes", "--json", "--at", at])).stdout).outcome;
  expect(await outcomeAt(truth.undefinedBehaviour.culprit)).toBe("passed");
  expect(await outcomeAt(truth.compileError.culprit)).toBe("did-not-build");
});
