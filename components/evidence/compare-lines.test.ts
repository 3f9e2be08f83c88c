import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareLines } from "./compare-lines";

const show = (pieces) => pieces.map(({ text, differs }) => (differs ? `«${text}»` : text)).join("");

describe("compareLines", () => {
  it.each([
    ["ret i32 4", "ret i32 5", "ret i32 «4»", "ret i32 «5»"],
    ["add nsw i32", "%x = add i32 %a, %b", "add «nsw »i32", "%x = add i32 %a, %b"],
    ["add i32", "%x = add nuw i32 %a", "add i32", "%x = add «nuw »i32 %a"],
    ["mov   r0, 1", "mov\tr0, 2", "mov   r0, «1»", "mov\tr0, «2»"],
    ["[[X:%.*]] = shl i8 {{.*}}, 3", "%7 = mul i8 %a, 3", "[[X:%.*]] = «shl» i8 {{.*}}, 3", "%7 = «mul» i8 %a, 3"],
    ["call {{.*}} @foo", "call fastcc void @bar", "call {{.*}} @«foo»", "call fastcc void @«bar»"],
    ["{{.*}}: warning", "a.c:1:2: error", "{{.*}}: «warning»", "a.c:1:2: «error»"],
    ["ret 4", "ret 5, !dbg !7", "ret «4»", "ret «5», !dbg !7"],
    ["done", "all done here", "done", "all done here"],
  ])("marks what keeps %j from matching %j", (pattern, line, expected, actual) => {
    const compared = compareLines(pattern, line);
    expect([show(compared.expected), show(compared.actual)]).toEqual([expected, actual]);
  });

  it("keeps both lines whole", () => {
    const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: fc.constantFrom(..."{}[] a.*") }));
    fc.assert(
      fc.property(text, text, (pattern, line) => {
        const { expected, actual } = compareLines(pattern, line);
        expect([expected, actual].map((pieces) => pieces.map(({ text }) => text).join(""))).toEqual([pattern, line]);
      }),
    );
  });
});
