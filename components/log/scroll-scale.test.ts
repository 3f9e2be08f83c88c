import fc from "fast-check";
import { expect, test } from "vitest";
import { afterScroll, MAX_TRACK, positionAt } from "./scroll-scale";

const geometries = fc.record({
  height: fc.integer({ min: 2000, max: 900_000_000 }),
  viewport: fc.integer({ min: 100, max: 2000 }),
});
const topOf = ({ scrollTop, skipped }) => scrollTop + skipped;
const endOfTrack = ({ height, viewport }) => Math.min(height, MAX_TRACK) - viewport;

test("every pixel of a log of any height can be put at the top", () => {
  fc.assert(
    fc.property(geometries, fc.nat(1000), (geometry, permille) => {
      const top = Math.floor(((geometry.height - geometry.viewport) * permille) / 1000);
      const position = positionAt(top, geometry);
      expect(topOf(position)).toBe(top);
      expect(position.scrollTop).toBeGreaterThanOrEqual(0);
      expect(position.scrollTop).toBeLessThanOrEqual(endOfTrack(geometry));
    }),
  );
});

test("the thumb reaches the start, the middle and the end", () => {
  const geometry = { height: 90_000_000, viewport: 800 };
  const dragged = (scrollTop) => topOf(afterScroll(positionAt(20_000_000, geometry), scrollTop, geometry));
  expect(dragged(0)).toBe(0);
  expect(dragged(endOfTrack(geometry) / 2)).toBe((90_000_000 - 800) / 2);
  expect(dragged(endOfTrack(geometry))).toBe(90_000_000 - 800);
});

test.each([-2000, 2000])("a wheel that moves by %d pixels skips nothing, all the way to the end", (step) => {
  const geometry = { height: 20_000_000, viewport: 2000 };
  let position = positionAt(10_000_000, geometry);
  const moves = new Set();
  while (position.scrollTop > 0 && position.scrollTop < endOfTrack(geometry)) {
    const next = afterScroll(position, position.scrollTop + step, geometry);
    moves.add(topOf(next) - topOf(position));
    position = next;
  }
  expect([...moves]).toEqual([step]);
  expect(topOf(position)).toBe(step < 0 ? 0 : 20_000_000 - 2000);
});
