import type { Frame, Stack } from "../failure";
import { endOfRun, isNumberedFrame, joinLines, textAt, type Line } from "../scan/line";
import { looksLikeFrame, readFrame } from "./frames";
import { FrameList } from "./roles";

export const MAX_FRAMES = 256;
/** Mail wraps a long frame, and gdb wraps its arguments. */
const MAX_WRAPPED_LINES = 6;
const FRAME_END = /(?::\d+|\+0x[\da-f]+\)|\+ \d+|BuildId: \w+\)|\]|\.so[.\d]*)$/i;
const OMISSION = /^(?:\[?(?:\.\.\.|…)\]?|<snip>)?$/;
const FIRST_FRAME = /^(?:\* )?(?:frame )?#?0[ :]/;

/** The end of the frame that starts at `at`. Lines continue it only if they bring it to a proper end. */
function endOfFrame(lines: Line[], at: number): number {
  if (isNumberedFrame(textAt(lines, at + 1)) || FRAME_END.test(textAt(lines, at).slice(-80))) return at + 1;
  for (let next = at + 1; next <= at + MAX_WRAPPED_LINES; next++) {
    const text = textAt(lines, next);
    if (!text || looksLikeFrame(text) || /^\w[\w ]*: /.test(text)) break;
    if (FRAME_END.test(text.slice(-80))) return next + 1;
  }
  return at + 1;
}

const isLaterFrame = ({ text }: Line): boolean => isNumberedFrame(text) && text[1] !== "0";

interface Reading {
  inSanitizer?: boolean;
  /** Stop at the frames that decide the diagnosis and the signature. */
  isBrief?: boolean;
}

/** Reads the frames that start at `from`. */
export function readFrames(
  lines: Line[],
  from: number,
  { inSanitizer = false, isBrief }: Reading,
): { frames: Frame[]; end: number } {
  const list = new FrameList(inSanitizer);
  const { frames } = list;
  let end = from;
  while (end < lines.length) {
    const isEnough = frames.length >= MAX_FRAMES || (isBrief === true && list.hasTellingFrames);
    if (isEnough) end = endOfRun(lines, end, isLaterFrame);
    const isGap = frames.length > 0 && OMISSION.test(textAt(lines, end));
    const start = end + Number(isGap);
    const head = textAt(lines, start);
    if (!looksLikeFrame(head) || (frames.length > 0 && FIRST_FRAME.test(head) && (isGap || frames.at(-1)?.index !== 0)))
      break;
    end = endOfFrame(lines, start);
    if (isEnough) continue;
    const frame = readFrame(end > start + 1 ? joinLines(lines.slice(start, end)) : head, frames.length);
    if (frame) list.add(frame);
  }
  return { frames, end };
}

export const firstMeaningful = (stack?: Stack): Frame | undefined =>
  stack?.frames.find(({ role }) => role !== "plumbing");
export const firstOfComponent = (stack?: Stack): Frame | undefined =>
  stack?.frames.find(({ role }) => role === "component");
