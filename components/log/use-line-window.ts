import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { afterScroll, MAX_TRACK, positionAt, type Position } from "./scroll-scale";

export const LINE_HEIGHT = 18;
const SPARE_LINES = 30;

/** A new object scrolls to its line again. */
export interface Target {
  line: number;
}

/** Which lines a scrolling element shows, and where in its track they stand. */
export function useLineWindow(lineCount: number, target: Target) {
  const scroller = useRef<HTMLDivElement>(null);
  const position = useRef<Position>({ scrollTop: 0, skipped: 0 });
  const [view, setView] = useState({ first: 1, last: 0, skipped: 0 });
  const height = lineCount * LINE_HEIGHT;

  function moveTo(element: HTMLElement, next: Position) {
    position.current = next;
    if (element.scrollTop !== next.scrollTop) element.scrollTop = next.scrollTop;
    const top = next.scrollTop + next.skipped;
    setView({
      first: Math.max(1, Math.floor(top / LINE_HEIGHT) - SPARE_LINES),
      last: Math.min(lineCount, Math.ceil((top + element.clientHeight) / LINE_HEIGHT) + SPARE_LINES),
      skipped: next.skipped,
    });
  }

  function follow() {
    const element = scroller.current;
    if (!element) return;
    moveTo(element, afterScroll(position.current, element.scrollTop, { height, viewport: element.clientHeight }));
  }

  const reveal = useEffectEvent((line: number) => {
    const element = scroller.current;
    if (!element) return;
    const viewport = element.clientHeight;
    moveTo(element, positionAt((line - 1) * LINE_HEIGHT - viewport / 3, { height, viewport }));
  });
  useLayoutEffect(() => reveal(target.line), [target]);

  const onResize = useEffectEvent(follow);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => onResize());
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  return {
    scroller,
    onScroll: follow,
    first: view.first,
    last: view.last,
    trackHeight: Math.min(height, MAX_TRACK),
    top: (view.first - 1) * LINE_HEIGHT - view.skipped,
  };
}
