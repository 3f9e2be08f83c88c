import fc from "fast-check";
import { chunk, range } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { logBlocks, MAX_LINE_CHARACTERS } from "./log-blocks";
import { redact } from "./redact";

const secret = fc.stringMatching(/^\w{40}$/).filter((text) => !text.includes("_"));

const PLACES: ((value: string) => string)[] = [
  (value) => `git clone https://bot:${value}@git.example.com/x.git`,
  (value) => `https://${value}@git.example.com/x.git`,
  (value) => `postgresql://me:p@ss${value}@db.example.com/x`,
  (value) => `GET https://example.com/a?id=1&access_token=${value}&b=2`,
  (value) => `https://example.com/a?X-Amz-Signature=${value}`,
  (value) => `curl -H "Authorization: Bearer ${value}"`,
  (value) => `curl -s -u me:${value} https://example.com`,
  (value) => `+ export GITHUB_TOKEN=${value}`,
  (value) => `+ DB_PASSWORD='two words ${value}' ./run`,
  (value) => `cmake -DAWS_SECRET_ACCESS_KEY=${value} ..`,
  (value) => `lnt submit --password ${value}`,
  (value) => `upload --token=${value}`,
  (value) => ` argv: [b'upload', b'--api-key', b'${value}']`,
  (value) => `{"password": "${value}"}`,
  (value) => `using ghp_${value}`,
  (value) => `using github_pat_${value}`,
  (value) => `https://hooks.slack.com/services/T1/B1/${value}`,
  (value) => ` environment:\n  ANYTHING=${value}\n using PTY: False`,
  (value) => `HOME=/home/bot\r\nanything=${value}\r\nPATH=/bin\r`,
  (value) => `declare -x ANYTHING="${value}"\ndeclare -x HOME="/h"\ndeclare -x USER="bot"`,
  (value) => ["A1", "B1", "C1", "D1", "E1"].map((name) => `[2025-01-01T00:00:00Z] ${name}=${value}`).join("\n"),
  (value) =>
    `-----BEGIN OPENSSH PRIVATE KEY-----\n${value}${value}\n${value.slice(0, 20)}==\n-----END OPENSSH PRIVATE KEY-----`,
];

const lineCount = (text: string) => text.split("\n").length;
const anyLine = fc.string({ unit: "binary", maxLength: 60 });

describe("redact", () => {
  test.each(PLACES.map((place) => [place("…"), place] as const))("hides the secret in %j", (_, place) => {
    fc.assert(
      fc.property(secret, anyLine, anyLine, (value, before, after) => {
        const text = `${before}\n${place(value)}\n${after}`;
        expect(redact(text)).not.toContain(value.slice(0, 20));
        expect(lineCount(redact(text))).toBe(lineCount(text));
      }),
      { numRuns: 25 },
    );
  });

  test("keeps the number of lines, and changes nothing the second time", () => {
    const piece = fc.oneof(
      anyLine,
      fc.constant("\n"),
      fc.constantFrom(...PLACES).map((place) => `${place("a1B2".repeat(10))}\n`),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const once = redact(pieces.join(""));
        expect(lineCount(once)).toBe(lineCount(pieces.join("")));
        expect(redact(once)).toBe(once);
      }),
    );
  });

  test.each([
    "a.cpp:3:1: error: expected ';' before '}' token",
    "error: unexpected token: foo",
    "; CHECK: [[TOKEN:%.*]] = call token @llvm.coro.id(i32 0)",
    "Assertion `Tok.is(tok::identifier) && Password == Token' failed.",
    "cmake -DLLVM_ENABLE_NEW_PASS_MANAGER=ON -DUSE_TOKEN=ON -DLLVM_EXTRA_PASS=OFF",
    "opt -passes=instcombine --pass-remarks=x -run-pass=greedy",
    "git clone ssh://git@example.com/x.git",
    "see http://example.com:8011/a@b and author-1@example.com",
    "==12==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010",
    "x=1\ny=2\nz=3\nw=4\nv=5\nu=6",
    " environment:\n  ASAN_OPTIONS=detect_leaks=1\n  CXX=clang++\n  PATH=/bin\n using PTY: False",
    "/src/llvm/test/CodeGen/AMDGPU/mask-of-a-very-long-name-with-many-dashes-in-it.ll",
  ])("leaves %j alone", (text) => expect(redact(text)).toBe(text));
});

describe("logBlocks", () => {
  async function blocksOf(pieces: (Uint8Array | string)[]) {
    const blocks = [];
    for await (const block of logBlocks(pieces)) blocks.push(block);
    return blocks;
  }

  test("gives the same blocks wherever the bytes are cut", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(anyLine), fc.integer({ min: 1, max: 50 }), async (lines, size) => {
        const bytes = Buffer.from(lines.join("\n"));
        const pieces = chunk([...bytes], size).map((piece) => Uint8Array.from(piece));
        expect(await blocksOf(pieces)).toEqual(await blocksOf([bytes]));
      }),
    );
  });

  test("does not cut an environment dump in two", async () => {
    const dump = ` environment:\n${range(4)
      .map((index) => `  name${index}=hidden-value\n`)
      .join("")}done.\n`;
    for (const short of range(0, 100, 9)) {
      const blocks = await blocksOf([`${".".repeat(256 * 1024 - short)}\n`, dump, "more\n"]);
      expect(blocks).toHaveLength(2);
      expect(blocks.map(({ text }) => text).join("")).not.toContain("hidden-value");
    }
  });

  test("cuts an endless line, and says so", async () => {
    const blocks = await blocksOf([...range(50).map(() => "x".repeat(100_000)), "\nnext"]);
    const lines = blocks.flatMap(({ text }) => text.split("\n").slice(0, -1));
    expect(lines).toEqual([`${"x".repeat(MAX_LINE_CHARACTERS)} [the rest of this line was cut]`, "next"]);
  });
});
