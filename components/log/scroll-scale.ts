import { clamp } from "es-toolkit";

/**
 * Browsers cap an element's height, some near 11 million pixels. A taller log scrolls in a shorter track: the
 * scrollbar's thumb maps to the whole log, while a wheel, key or finger still moves it pixel for pixel.
 */
export const MAX_TRACK = 6_000_000;
/** This close to either end, track and log move together, so that the ends meet. */
const EDGE = 100_000;
/** More than a wheel or key moves at once, and less than one pixel of the thumb. */
const JUMP = 3_000;

export interface Geometry {
  /** Of all the lines. */
  height: number;
  viewport: number;
}

/** The top of the view is `scrollTop + skipped` pixels into the log. */
export interface Position {
  scrollTop: number;
  skipped: number;
}

const excessOf = ({ height }: Geometry) => Math.max(0, height - MAX_TRACK);
const middleOf = ({ viewport }: Geometry) => MAX_TRACK - viewport - 2 * EDGE;
const shareOf = (distance: number, length: number) => clamp(distance / length, 0, 1);

/** The position that puts `top` at the top of the view, or as near as the log allows. */
export function positionAt(top: number, geometry: Geometry): Position {
  const excess = excessOf(geometry);
  const reachable = Math.round(clamp(top, 0, Math.max(0, geometry.height - geometry.viewport)));
  const skipped = Math.round(excess * shareOf(reachable - EDGE, middleOf(geometry) + excess));
  return { scrollTop: reachable - skipped, skipped };
}

/** Where a scroll to `scrollTop` leads. If the answer has another `scrollTop`, the caller moves the track there. */
export function afterScroll(before: Position, scrollTop: number, geometry: Geometry): Position {
  const inStep = Math.round(excessOf(geometry) * shareOf(scrollTop - EDGE, middleOf(geometry)));
  if (Math.abs(scrollTop - before.scrollTop) > JUMP) return { scrollTop, skipped: inStep };
  const nearEnd = Math.min(scrollTop, MAX_TRACK - geometry.viewport - scrollTop) < EDGE / 2;
  if (nearEnd && before.skipped !== inStep) return positionAt(scrollTop + before.skipped, geometry);
  return { scrollTop, skipped: before.skipped };
}
