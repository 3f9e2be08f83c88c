import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { findFiles, readText } from "./read-file";
import { git } from "./run";

const FILES = {
  "lib/IR/Value.cpp": "int value;\n",
  "lib/IR/Type.cpp": "",
  "tools/Type.cpp": "",
  "Type.h": "",
  "include/Type.h": "",
  "-odd name\t*.c": "",
  "image.png": "\0",
};
let folder;

beforeAll(async () => {
  folder = await mkdtemp(path.join(tmpdir(), "botsheriff-files-"));
  for (const [name, text] of Object.entries(FILES)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), text);
  }
  await git(folder, ["init"]);
  await git(folder, ["add", "."]);
  await git(folder, ["-c", "user.name=author-1", "-c", "user.email=author-1@example.com", "commit", "-m", "Import"]);
});
afterAll(() => rm(folder, { recursive: true }));

it.each([
  ["lib/IR/Value.cpp", ["lib/IR/Value.cpp"]],
  ["IR/Value.cpp", ["lib/IR/Value.cpp"]],
  ["Type.cpp", ["lib/IR/Type.cpp", "tools/Type.cpp"]],
  ["Type.h", ["Type.h"]],
  ["-odd name\t*.c", ["-odd name\t*.c"]],
  ["alue.cpp", []],
  ["lib/IR", []],
  ["../Type.h", []],
  ["/Type.h", []],
])("finds %j", async (wanted, expected) => {
  expect((await findFiles(folder, "HEAD", wanted)).map((file) => file.path)).toEqual(expected);
});

it("reads text, but neither a binary file nor one past the limit", async () => {
  const read = async (name, limit) => readText(folder, (await findFiles(folder, "HEAD", name))[0], limit);
  expect(await read("Value.cpp", 11)).toBe("int value;\n");
  expect(await read("Value.cpp", 10)).toBeNull();
  expect(await read("image.png", 10)).toBeNull();
});
