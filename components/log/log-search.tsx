"use client";

import { parseAsBoolean, parseAsString, useQueryStates } from "nuqs";
import { useMemo } from "react";
import { Checkbox, SearchInput } from "@/components/ui/inputs";
import { useDebounced } from "@/components/ui/use-debounced";
import { useRemainingPages } from "@/components/ui/use-remaining-pages";
import { useApiPages } from "@/lib/api/hooks";
import { searchLog } from "@/lib/api/logs";
import { counted, formatCount } from "@/lib/triage/figures";
import { lineAfter, Stepper, type Direction } from "./stepper";

const MAX_MATCHES = 5000;
const FIELDS = { q: parseAsString.withDefault(""), matchCase: parseAsBoolean.withDefault(false) };

export const useLogSearch = () => useQueryStates(FIELDS);

interface LogSearchProps {
  logId: number;
  /** Where stepping starts from. */
  line: number;
  onFind: (line: number) => void;
}

function useMatches(id: number, q: string, matchCase: boolean) {
  const query = useApiPages(searchLog, { id, q, matchCase, limit: 500 }, { live: false, enabled: q !== "" });
  const { data, error, hasNextPage } = query;
  const lines = useMemo(() => data?.pages.flatMap(({ items }) => items.map(({ line }) => line)) ?? [], [data]);
  const searching = useRemainingPages(query, lines.length < MAX_MATCHES);
  return { lines, error, searching, capped: hasNextPage && !searching };
}

function describe({ lines, error, searching, capped }: ReturnType<typeof useMatches>, line: number): string {
  if (error) return "The search failed";
  if (lines.length === 0) return searching ? "Searching…" : "No match";
  const total = `${capped ? "the first " : ""}${counted(lines.length, "match", "matches")}${searching ? " so far" : ""}`;
  return lines.includes(line) ? `${formatCount(lines.indexOf(line) + 1)} of ${total}` : total;
}

/** Searches the whole log on the server. Enter goes to the next match, Shift+Enter to the one before. */
export function LogSearch({ logId, line, onFind }: LogSearchProps) {
  const [{ q, matchCase }, setSearch] = useLogSearch();
  const settled = useDebounced(q);
  const matches = useMatches(logId, settled, matchCase);

  function step(direction: Direction) {
    const next = lineAfter(matches.lines, line, direction);
    if (next && settled === q) onFind(next);
  }

  return (
    <div role="search" className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">
      <SearchInput
        label="Search the log"
        maxLength={500}
        value={q}
        onChange={({ target }) => void setSearch({ q: target.value })}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && step(shiftKey ? -1 : 1)}
        className="w-full sm:w-72"
      />
      {settled && (
        <>
          <Checkbox
            label="Match case"
            checked={matchCase}
            onChange={({ target }) => void setSearch({ matchCase: target.checked })}
          />
          <Stepper what="match" status={describe(matches, line)} disabled={matches.lines.length === 0} onStep={step} />
        </>
      )}
    </div>
  );
}
