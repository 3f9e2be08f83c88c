import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { awkwardWord } from "@/lib/testing/awkward-words";
import { TestRepository } from "@/lib/testing/git";
import { oneLine, powershell } from "./shells";

async function runScript(lines) {
  const cwd = mkdtempSync(path.join(tmpdir(), "botsheriff-pwsh "));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(path.join(cwd, "repro.ps1"), [...powershell.opening, ...powershell.folders("b"), ...lines].join("\n"));
  const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const result = await execa(process.env.PWSH, ["-NoProfile", "-File", "repro.ps1"], { cwd, env, reject: false });
  return { ...result, source: path.join(cwd, "repro/src") };
}

const step = (...argv) => powershell.step({ phase: "test", environment: {}, argv });

it("gives PowerShell every word as it is", async () => {
  const words = fc.sample(awkwardWord, 500);
  const { stdout, source } = await runScript(step(["printf"], ["%s\\0"], ...words));
  const expected = words.map((parts) => parts.map((part) => (part.folder ? source : oneLine(part))).join(""));
  expect(stdout.split("\0").slice(0, -1)).toEqual(expected);
});

it("checks out the revision, and stops at the first step that fails", async () => {
  const repo = new TestRepository();
  const revision = repo.commit("First", { "a.txt": "first\n" });
  repo.commit("Second", { "a.txt": "second\n" });
  const { exitCode, stdout, source } = await runScript([
    ...powershell.checkout({ repository: repo.dir, isRemote: false, revision }),
    ...step(["sh"], ["-c"], ["exit 7"]),
    ...step(["echo"], ["went on"]),
  ]);
  expect([exitCode, readFileSync(path.join(source, "a.txt"), "utf8")]).toEqual([7, "first\n"]);
  expect(stdout).not.toContain("went on");
});
