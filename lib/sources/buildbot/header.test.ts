import { expect, test } from "vitest";
import { Header } from "./header";

function commandOf(...lines: string[]) {
  const header = new Header();
  for (const line of lines) header.read(line);
  return header.command;
}

test.each([
  [
    String.raw`[b'cmake', b"-DA='x'", b'C:\\src', b'a\nb', b'\xc3\xa9', 'plain']`,
    ["cmake", "-DA='x'", "C:\\src", "a\nb", "é", "plain"],
  ],
  ["b'make && make check'", ["sh", "-c", "make && make check"]],
])("reads Python's %s", (repr, argv) => {
  expect(commandOf(` argv: ${repr}`)).toMatchObject({ argv, cutOff: false });
});

test("says that a command is cut off when the worker split its line", () => {
  expect(commandOf(" argv: [b'cmake', b'-DA=ON', b'-DB")).toMatchObject({ argv: ["cmake", "-DA=ON"], cutOff: true });
  expect(commandOf(` argv: [b'cmake', b'${"x".repeat(4080)}']`)?.cutOff).toBe(true);
});

test("takes the last of several commands, with its folder", () => {
  const lines = [" in dir /a", " argv: [b'git', b'--version']", " in dir C:\\b (x86) (timeout 1 sec) (maxTime 9 secs)"];
  expect(commandOf(...lines, " argv: [b'git', b'fetch']")).toMatchObject({
    argv: ["git", "fetch"],
    directory: "C:\\b (x86)",
  });
});
