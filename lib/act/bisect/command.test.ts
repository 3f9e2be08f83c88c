import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { runCommand } from "./command";

test.each([
  [0, "pass"],
  [1, "fail"],
  [124, "fail"],
  [125, "skip"],
])("exit code %i is a %s", async (code, outcome) => {
  expect(await runCommand(`exit ${code}`, tmpdir())).toEqual({ outcome, note: `exit code ${code}` });
});

test.each([
  ["exit 127", /could not run/],
  ["exit 128", /gave up.*128/],
  ["kill -9 $$", /gave up.*SIGKILL/],
])("%s stops the search without a verdict", async (command, message) => {
  await expect(runCommand(command, tmpdir())).rejects.toThrow(message);
});
