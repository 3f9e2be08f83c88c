import type { Frame, Stack } from "../failure";
import { textAt, type Line } from "../scan/line";
import { looksLikeFrame, readFrame } from "./frames";
import { withRoles, type UnjudgedFrame } from "./roles";

export const MAX_FRAMES = 256;
/** Mail wraps a long frame, and gdb wraps its arguments. */
const MAX_WRAPPED_LINES = 6;
const FRAME_END = /(?::\d+|\+0x[\da-f]+\)|\+ \d+|BuildId: \w+\)|\]|\.so[.\d]*)$/i;
const OMISSION = /^(?:\[?(?:\.\.\.|…)\]?|<snip>)$/;

/** The end of the frame that starts at `at`. Lines continue it only if they bring it to a proper end. */
function endOfFrame(lines: Line[], at: number): number {
  if (FRAME_END.test(textAt(lines, at).slice(-80))) return at + 1;
  for (let next = at + 1; next <= at + MAX_WRAPPED_LINES; next++) {
    const text = textAt(lines, next);
    if (!text || looksLikeFrame(text) || /^\w[\w ]*: /.test(text)) break;
    if (FRAME_END.test(text.slice(-80))) return next + 1;
  }
  return at + 1;
}

/** Reads the frames that start at `from`. */
export function readFrames(lines: Line[], from: number, inSanitizer = false): { frames: Frame[]; end: number } {
  const frames: UnjudgedFrame[] = [];
  let end = from;
  while (end < lines.length) {
    const isGap = frames.length > 0 && (!textAt(lines, end) || OMISSION.test(textAt(lines, end)));
    const start = end + Number(isGap);
    const next = endOfFrame(lines, start);
    const text = lines.slice(start, next).reduce((whole, line) => `${whole}${whole && " "}${line.text}`, "");
    const frame = looksLikeFrame(textAt(lines, start)) && readFrame(text, frames.length);
    if (!frame || frame.index < (frames.at(-1)?.index ?? 0) || (isGap && frame.index === 0)) break;
    if (frames.length < MAX_FRAMES) frames.push(frame);
    end = next;
  }
  return { frames: withRoles(frames, inSanitizer), end };
}

export const firstMeaningful = (stack?: Stack): Frame | undefined =>
  stack?.frames.find(({ role }) => role !== "plumbing");
export const firstOfComponent = (stack?: Stack): Frame | undefined =>
  stack?.frames.find(({ role }) => role === "component");
