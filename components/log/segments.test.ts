import { expect, test } from "vitest";
import { patternOf, segmentsOf } from "./segments";

const CLANG = "\x1b[1ma.c:1: \x1b[0m\x1b[0;1;31merror: \x1b[0mno <b>";
const matchesIn = (line, query, matchCase = false) =>
  segmentsOf(line, patternOf(query, matchCase)).flatMap(({ text, matched }) => (matched ? [text] : []));

test("colour codes become styles and leave the text whole", () => {
  const segments = segmentsOf(CLANG, null);
  expect(segments.map(({ text }) => text)).toEqual(["a.c:1: ", "error: ", "no <b>"]);
  expect(segments.map(({ style }) => style.fontWeight)).toEqual([700, 700, undefined]);
  expect(segments[1].style.color).toContain("187, 0, 0");
});

test("gcc's erase codes are dropped", () => {
  const segments = segmentsOf("\x1b[01;31m\x1b[Kerror:\x1b[m\x1b[K x", null);
  expect(segments.map(({ text }) => text).join("")).toBe("error: x");
});

test("a match is marked across colours, literally, and again where it repeats", () => {
  expect(matchesIn(CLANG, "ERROR: no")).toEqual(["error: ", "no"]);
  expect(matchesIn(CLANG, "ERROR", true)).toEqual([]);
  expect(matchesIn("f(a.b) f(axb)", "(a.b)")).toEqual(["(a.b)"]);
  expect(matchesIn("ababx", "ab")).toEqual(["ab", "ab"]);
});
