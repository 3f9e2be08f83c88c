import { execa } from "execa";
import fc from "fast-check";
import { join } from "shlex";
import { expect, it } from "vitest";
import { awkwardText as text, awkwardWord as word } from "@/lib/testing/awkward-words";
import { commandsIn, readShellLine } from "./shell-line";
import { oneLine, powershell, sh } from "./shells";
import { inBuild, inSource, relocate } from "./words";

it("gives sh every word as it is", async () => {
  const words = fc.sample(word, 500);
  const [line] = sh.step({ phase: "test", environment: { A: words[0] }, argv: [["printf"], ["%s\\0"], ...words] });
  const { stdout } = await execa("sh", ["-c", line], { env: { SRC: "/a b" } });
  const expected = words.map((parts) => parts.map((part) => (part.folder ? "/a b" : oneLine(part))).join(""));
  expect(stdout.split("\0").slice(0, -1)).toEqual(expected);
});

it("leaves PowerShell nothing outside its quotes but the folders", () => {
  const literal = /'(?:[^'\u2018-\u201B]|['\u2018-\u201B]{2})*'/g;
  fc.assert(
    fc.property(word, (parts) => {
      expect(powershell.word(parts).replace(literal, "$SRC")).toMatch(/^(?:\(?\$SRC(?: \+ \$SRC)*\)?|[\w-]+)$/);
    }),
  );
});

it("reads back any command that a shell has quoted", () => {
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (argv) => {
      const { tokens, whole } = readShellLine(join(argv), false);
      expect([commandsIn(tokens), whole]).toEqual([[argv], true]);
    }),
  );
});

it("notices a line that ends inside quotes", () => {
  expect(readShellLine("cmake '-DA=b c", false).whole).toBe(false);
});

it("replaces a folder only where it is a whole one", () => {
  const roots = new Map([
    ["/b/build", inBuild()],
    ["/b/build/src", inSource()],
  ]);
  const written = (argument) => sh.word(relocate(argument, roots));
  expect(written("-I/b/build/src/a:/b/build")).toBe('-I"$SRC"/a:"$BUILD"');
  for (const other of ["/b/build2/a", "/opt/b/build/a", "/b/build.install"]) expect(written(other)).toBe(other);
  expect(written("")).toBe("''");
});
