"use client";

import clsx from "clsx";
import { range } from "es-toolkit";
import { memo, type MouseEvent } from "react";
import { paths } from "@/components/ui/paths";
import { useApi } from "@/lib/api/hooks";
import { getLogLines, type Log } from "@/lib/api/logs";
import { formatCount } from "@/lib/triage/figures";
import { holds, type LineRange } from "./line-selection";
import { segmentsOf } from "./segments";
import { LINE_HEIGHT, useLineWindow, type Target } from "./use-line-window";

const PAGE_LINES = 250;
const MAX_SHOWN_CHARACTERS = 10_000;

const pageOf = (line: number) => Math.floor((line - 1) / PAGE_LINES);

function usePage(logId: number, page: number) {
  return useApi(getLogLines, { id: logId, from: page * PAGE_LINES + 1, count: PAGE_LINES }, { live: false });
}

/** One line with its colour codes, from the page that the viewport reads too. */
export function useLine(logId: number, line: number): string | undefined {
  return usePage(logId, pageOf(line)).data?.lines[(line - 1) % PAGE_LINES];
}

export const LineText = memo(function LineText({ text, pattern }: { text: string; pattern: RegExp | null }) {
  const cut = text.length - MAX_SHOWN_CHARACTERS;
  return (
    <>
      {segmentsOf(text.slice(0, MAX_SHOWN_CHARACTERS), pattern).map(({ text, style, matched }, index) => {
        const Tag = matched ? "mark" : "span";
        return (
          <Tag key={index} style={style}>
            {text}
          </Tag>
        );
      })}
      {cut > 0 && <span className="text-muted"> … {formatCount(cut)} more characters are in the download</span>}
    </>
  );
});

interface LinesProps {
  logId: number;
  failures: Log["failures"][number]["log"][];
  selected?: LineRange | null;
  pattern?: RegExp | null;
  /** Without it, a line's number links to the log's own page. */
  onSelect?: (line: number, extend: boolean) => void;
}

function Page({ page, shown, ...props }: LinesProps & { page: number; shown: LineRange }) {
  const { logId, failures, selected = null, pattern = null, onSelect } = props;
  const { data, error, refetch } = usePage(logId, page);
  const from = page * PAGE_LINES + 1;
  const retry = error && (
    <button type="button" className="link" onClick={() => void refetch()}>
      Could not load this line. Try again
    </button>
  );

  function onClick(event: MouseEvent, line: number) {
    if (!onSelect || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onSelect(line, event.shiftKey);
  }

  return range(Math.max(from, shown.first), Math.min(from + PAGE_LINES, shown.last + 1)).map((line) => {
    const text = data?.lines[line - from];
    const isCause = failures.some(({ cause }) => cause === line);
    const isSelected = holds(selected, line);
    return (
      <div
        key={line}
        data-line={line}
        aria-current={isSelected || undefined}
        style={{ height: LINE_HEIGHT }}
        className={clsx("flex", isCause ? "bg-bad-soft" : isSelected ? "bg-accent-soft" : "bg-surface")}
      >
        <a
          href={paths.log(logId, line)}
          tabIndex={-1}
          onClick={(event) => onClick(event, line)}
          className={clsx(
            "sticky left-0 w-(--gutter) shrink-0 border-r-2 bg-inherit pr-2 text-right select-none hover:underline",
            isSelected ? "font-bold text-accent" : "text-muted",
            failures.some((failure) => holds(failure, line)) && "border-bad",
            isCause && "before:absolute before:left-1 before:text-bad before:content-['✕']",
          )}
        >
          {line}
        </a>
        <span className="px-2 whitespace-pre">
          {text === undefined ? (retry ?? "…") : <LineText text={text} pattern={pattern} />}
        </span>
      </div>
    );
  });
}

interface LogViewportProps extends LinesProps {
  lineCount: number;
  target: Target;
  /** Gives it its height. */
  className: string;
}

/** A log of any length. Only the lines in view are fetched and drawn. */
export function LogViewport({ lineCount, target, className, ...lines }: LogViewportProps) {
  const { scroller, onScroll, first, last, trackHeight, top } = useLineWindow(lineCount, target);
  const gutter: Record<string, string> = { "--gutter": `${String(lineCount).length + 4}ch` };
  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Log lines"
      tabIndex={0}
      onScroll={onScroll}
      className={clsx("overflow-auto font-mono text-xs -outline-offset-2 [overflow-anchor:none]", className)}
    >
      <div className="relative overflow-y-clip" style={{ height: trackHeight, ...gutter }}>
        <div className="absolute w-max min-w-full" style={{ top }}>
          {range(pageOf(first), pageOf(last) + 1).map((page) => (
            <Page key={page} page={page} shown={{ first, last }} {...lines} />
          ))}
        </div>
      </div>
    </div>
  );
}
