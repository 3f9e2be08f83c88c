import type { Frame } from "@/lib/parse/failure";

export interface FrameRun {
  folded: boolean;
  frames: Frame[];
}

/**
 * Cuts a stack into runs to show and runs to fold. It shows the frame that faulted, though it be library code,
 * and the first `limit` frames that point at a component.
 */
export function foldFrames(frames: Frame[], limit: number): FrameRun[] {
  const telling = frames.filter(({ role }) => role !== "plumbing");
  const components = telling.filter(({ role }) => role === "component");
  const shown = new Set(
    components.length > 0
      ? [telling[0], ...components.slice(0, limit)]
      : (telling.length ? telling : frames).slice(0, limit),
  );
  const runs: FrameRun[] = [];
  for (const frame of frames) {
    const folded = !shown.has(frame);
    const last = runs.at(-1);
    if (last?.folded === folded) last.frames.push(frame);
    else runs.push({ folded, frames: [frame] });
  }
  return runs;
}
