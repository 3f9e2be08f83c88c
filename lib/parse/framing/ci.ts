import type { Cue } from "./outline";

/** Buildbot, its mails and comments, Jenkins and GitHub Actions */
export const ciCues: Cue[] = [
  {
    markers: ["exit code ", "Finished: "],
    pattern:
      /^(?:(?:program finished with|(?:Error: )?Process completed with|ERROR: script returned) exit code (-?\d+)|Finished: (SUCCESS|FAILURE|UNSTABLE)$)/,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, [, code, result], line) {
      outline.close(line);
      outline.exitedWell = code === "0" || result === "SUCCESS";
      if (!outline.exitedWell) outline.failure ??= line;
    },
  },
  {
    markers: ["@@@BUILD_", "@@@STEP_"],
    pattern: /^@@@(?:BUILD_STEP |(STEP_FAILURE|BUILD_FAILED|STEP_EXCEPTION|BUILD_EXCEPTION)@)/,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, [, isFailure], line) {
      outline.close(line);
      if (isFailure) outline.failure ??= line;
    },
  },
  {
    markers: [") failure: ", ") exception: ", "BUILD FAILED"],
    pattern: /^(?:Step \d+ \(.*\) (?:failure|exception|warnings): |BUILD FAILED: )/,
    endsLitTest: true,
    isContent: true,
    act(outline, [text], line) {
      outline.close(line);
      if (!text.endsWith("warnings: ")) outline.failure ??= line;
    },
  },
  {
    // These interrupt whatever was running, and are no part of it.
    markers: ["command timed out", "remoteFailed", "Build timed out"],
    pattern: /^(?:command timed out: |remoteFailed: |Build timed out \(|==> .* <==$)/,
    endsLitTest: true,
    isContent: true,
    needsSurroundings: true,
    act: (outline, _, line) => outline.close(line),
  },
  {
    // The end of a Markdown fence ends a test whose output was cut off.
    markers: [],
    pattern: /^(?:```|<\/details>)$/,
    endsLitTest: true,
    act(outline, _, line) {
      const { frame, lines } = outline.section;
      if (frame !== "loose" && lines.some(({ text }) => text)) outline.close(line);
    },
  },
];
