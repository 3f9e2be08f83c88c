"use client";

import { clamp } from "es-toolkit";
import { ArrowDownToLine, ArrowUpToLine } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { KindBadge } from "@/components/evidence/kind";
import { IconButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Input } from "@/components/ui/inputs";
import { paths } from "@/components/ui/paths";
import { Card } from "@/components/ui/section";
import type { Log } from "@/lib/api/logs";
import { formatCount } from "@/lib/triage/figures";
import { between, hashOf, linesInUrl, selectLines, useSelectedLines, type LineRange } from "./line-selection";
import { LogSearch, useLogSearch } from "./log-search";
import { LineText, LogViewport, useLine } from "./log-viewport";
import { patternOf } from "./segments";
import { lineAfter, Stepper } from "./stepper";

interface BarProps {
  log: Log;
  line: number;
  goTo: (line: number) => void;
}

function FailureBar({ log, line, goTo }: BarProps) {
  const failures = log.failures.toSorted((a, b) => a.log.cause - b.log.cause);
  const causes = failures.map((failure) => failure.log.cause);
  const startedBefore = failures.findLastIndex((failure) => failure.log.first <= line);
  const index = causes.includes(line) ? causes.indexOf(line) : Math.max(0, startedBefore);
  const failure = failures[index];
  if (!failure) return null;
  const of = `${failures.length < log.failureCount ? "the first " : ""}${formatCount(failures.length)}`;
  return (
    <div className="flex items-center gap-2 border-b px-3 py-0.5">
      <KindBadge kind={failure.kind} />
      <button
        type="button"
        title={failure.message}
        onClick={() => goTo(failure.log.cause)}
        className="min-w-0 flex-1 truncate text-left font-mono text-xs hover:underline"
      >
        {failure.message} <span className="text-muted">{failure.test}</span>
      </button>
      <Stepper
        what="failure"
        status={`${index + 1} of ${of}`}
        onStep={(direction) => goTo(lineAfter(causes, line, direction) ?? line)}
      />
    </div>
  );
}

function Jumps({ log, goTo }: Omit<BarProps, "line">) {
  return (
    <div className="flex items-center gap-1">
      <Input
        aria-label="Go to line"
        placeholder="Go to line"
        inputMode="numeric"
        className="w-24"
        onKeyDown={({ key, currentTarget }) => {
          const digits = currentTarget.value.replace(/\D/g, "");
          if (key === "Enter" && digits) goTo(Number(digits));
        }}
      />
      <IconButton icon={ArrowUpToLine} label="First line" onClick={() => goTo(1)} />
      <IconButton icon={ArrowDownToLine} label="Last line" onClick={() => goTo(log.lineCount)} />
    </div>
  );
}

/** Lines do not wrap in the viewport, so the chosen one is shown whole here. */
function SelectedLine({ logId, lines, pattern }: { logId: number; lines: LineRange; pattern: RegExp | null }) {
  const text = useLine(logId, lines.first);
  return (
    <div className="flex items-start gap-2 rounded-b-lg border-t bg-sunken px-3 py-1.5">
      <div
        role="group"
        aria-label="The chosen line"
        tabIndex={0}
        className="code max-h-24 min-w-0 flex-1 overflow-y-auto py-1 whitespace-pre-wrap"
      >
        <span className="pr-2 font-bold text-accent select-none">{hashOf(lines).slice(1)}</span>
        <LineText text={text ?? ""} pattern={pattern} />
      </div>
      <CopyButton label="Copy the link" text={`${location.origin}${paths.log(logId)}${hashOf(lines)}`} />
    </div>
  );
}

export function LogViewer({ log }: { log: Log }) {
  const [{ q, matchCase }] = useLogSearch();
  const pattern = useMemo(() => patternOf(q, matchCase), [q, matchCase]);
  // With no failure to show, the end of a log says most.
  const opening = log.failures[0]?.log.cause ?? log.lineCount;
  const within = (line: number) => clamp(line, 1, log.lineCount);
  const named = useSelectedLines() ?? between(opening, opening);
  const selected = between(within(named.first), within(named.last));
  const [target, setTarget] = useState({ line: selected.first });

  const followUrl = useEffectEvent(() => setTarget({ line: linesInUrl()?.first ?? opening }));
  useEffect(() => {
    const follow = () => followUrl();
    // After a link from another page, the URL changes only once this one is drawn.
    queueMicrotask(follow);
    window.addEventListener("hashchange", follow);
    return () => window.removeEventListener("hashchange", follow);
  }, []);

  function goTo(wanted: number) {
    const line = within(wanted);
    selectLines(between(line, line));
    setTarget({ line });
  }

  return (
    <Card className="flex min-h-0 flex-1 flex-col">
      <div className="flex items-start gap-2 border-b px-3 py-1.5">
        <LogSearch logId={log.id} line={selected.first} onFind={goTo} />
        <Jumps log={log} goTo={goTo} />
      </div>
      <FailureBar log={log} line={selected.first} goTo={goTo} />
      <LogViewport
        logId={log.id}
        lineCount={log.lineCount}
        failures={log.failures.map((failure) => failure.log)}
        target={target}
        selected={selected}
        pattern={pattern}
        onSelect={(line, extend) => selectLines(between(line, extend ? selected.first : line))}
        className="min-h-0 flex-1"
      />
      <SelectedLine logId={log.id} lines={selected} pattern={pattern} />
    </Card>
  );
}
