import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createParser, parseText } from ".";
import { failureSchema } from "./failure";
import { fileName } from "./paths";
import { MarkerSearch } from "./scan/markers";

const folder = path.join(import.meta.dirname, "fixtures");
const cases = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".log"))
  .map((name) => ({
    name,
    text: readFileSync(path.join(folder, name), "utf8"),
    expected: JSON.parse(readFileSync(path.join(folder, name.replace(/log$/, "json")), "utf8")).failures,
  }));
const anyCase = fc.constantFrom(...cases.map(({ text }) => text));

test.each(cases)("$name", ({ text, expected }) => {
  const wanted = expected.map(({ group: _group, message, frame, ...exact }) => ({
    ...exact,
    ...(message && { message: expect.stringContaining(message) }),
    ...(frame && { frame: expect.stringContaining(frame) }),
  }));
  const { failures } = parseText(text);
  expect(failures.map((failure) => ({ ...failure, file: fileName(failure.file ?? "") }))).toMatchObject(wanted);
});

test("groups and signatures correspond one to one", () => {
  const pairs = cases.flatMap(({ text, expected }) =>
    parseText(text).failures.flatMap(({ signature }, index) =>
      expected[index].group ? [[expected[index].group, signature]] : [],
    ),
  );
  const distinct = [...new Set(pairs.map((pair) => pair.join(" ")))].map((pair) => pair.split(" "));
  const repeated = distinct.filter(
    ([group, signature]) => distinct.filter(([g, s]) => g === group || s === signature).length > 1,
  );
  expect(distinct.length).toBeGreaterThan(20);
  expect(repeated).toEqual([]);
});

test("the result is the same wherever chunks and blocks are cut", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1 });
  fc.assert(
    fc.property(anyCase, sizes, fc.integer({ min: 2000, max: 5000 }), (text, chunkSizes, blockBytes) => {
      const bytes = Buffer.from(text);
      const parser = createParser({ blockBytes });
      for (let start = 0, turn = 0; start < bytes.length; turn++) {
        parser.write(bytes.subarray(start, (start += chunkSizes[turn % chunkSizes.length])));
      }
      expect(parser.end()).toEqual(parseText(text));
    }),
    { numRuns: 300 },
  );
});

const eachLine = (change) => (text) => text.split(/\r?\n/).map(change).join("\n");
const DECORATIONS = {
  crlf: eachLine((line) => `${line}\r`),
  bom: (text) => `\uFEFF${text}`,
  quoted: eachLine((line) => `> ${line}`),
  "quoted twice": eachLine((line) => `>> ${line}`),
  indented: eachLine((line) => (/^>|^20\d\d-/.test(line) ? line : `    ${line}`)),
  padded: eachLine((line) => line.padEnd(150)),
  coloured: eachLine((line) => `\x1b[0;1m${line}\x1b[0m`),
  "Jenkins's times": eachLine((line) => `[2026-01-02T03:04:05.678Z] ${line.replace(/^20\d\d-\S+ /, "")}`),
  "gh run view": eachLine(
    (line) => `build\tRun tests\t2026-01-02T03:04:05.6789012Z ${line.replace(/^20\d\d-\S+ /, "")}`,
  ),
  nix: eachLine((line) => (/^>|^20\d\d-/.test(line) ? line : `llvm> ${line}`)),
  MSBuild: eachLine((line) => (/^>|^20\d\d-/.test(line) ? line : `12>${line}`)),
  "Buildkite's times": eachLine((line) => `\x1b_bk;t=1700000000000\x07${line}`),
};

test.each(Object.entries(DECORATIONS))("%s changes nothing", (_, decorate) => {
  for (const { name, text } of cases)
    expect(parseText(decorate(text)).failures, name).toEqual(parseText(text).failures);
});

test("a failure far from both ends of a log is found by its markers, at its own lines", () => {
  const filler = "a line of no interest\n".repeat(100);
  const essentials =
    (offset) =>
    ({ kind, test, signature, log }) => [kind, test, signature, log.cause - offset];
  for (const { name, text } of cases) {
    const { failures } = parseText(`${filler}\n${text}\n\n${filler}`);
    expect(failures.map(essentials(101)), name).toEqual(parseText(text).failures.map(essentials(0)));
  }
});

test("any mixture of lines and bytes gives valid failures within the log", () => {
  const lines = [...new Set(cases.flatMap(({ text }) => text.split("\n")))];
  const cutOff = fc
    .tuple(fc.constantFrom(...lines), fc.nat(200))
    .map(([line, length]) => Buffer.from(line.slice(0, length)));
  const piece = fc.oneof(
    fc.uint8Array(),
    cutOff,
    fc.constantFrom(...lines).map((line) => Buffer.from(`${line}\n`)),
    anyCase.map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.boolean(), (pieces, failed) => {
      const parser = createParser({ failed });
      pieces.forEach(parser.write);
      const { failures, lineCount } = parser.end();
      const whole = Buffer.concat(pieces).toString("latin1");
      expect(lineCount).toBe(whole.split("\n").length - Number(whole === "" || whole.endsWith("\n")));
      if (failed) expect(failures).not.toEqual([]);
      for (const failure of failures) {
        const { first, cause, last } = failureSchema.parse(failure).log;
        expect(1 <= first && first <= cause && cause <= last && last <= Math.max(lineCount, 1)).toBe(true);
      }
    }),
    { numRuns: 300 },
  );
});

test("a marker is found at any alignment, and nothing else is", () => {
  const word = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength, maxLength: minLength + 8 });
  fc.assert(
    fc.property(word(6), word(0), word(0), fc.boolean(), (marker, before, after, isPlanted) => {
      const text = Buffer.from(before + (isPlanted ? marker : "") + after);
      const words = new Int32Array(32);
      const bytes = Buffer.from(words.buffer);
      text.copy(bytes);
      expect(new MarkerSearch([marker]).find({ bytes, words }, 0, text.length) >= 0).toBe(text.includes(marker));
    }),
  );
});
