import { expect, it } from "vitest";
import { counted, percent } from "./figures";

it("never shows a probability as higher than it is", () => {
  expect([0, 0.004, 0.29, 0.899, 0.9, 1 - 1e-13, 1].map(percent).join(" ")).toBe("0% <1% 29% 89% 90% 99% 100%");
});

it("counts things", () => {
  expect([counted(1, "bot"), counted(5000, "test"), counted(0, "match", "matches")].join("; ")).toBe(
    "1 bot; 5,000 tests; 0 matches",
  );
});
