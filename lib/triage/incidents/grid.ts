import { range as integers, sortBy, uniq } from "es-toolkit";
import type { Details } from "./details";
import type { Range } from "./ranges";

const MAX_COLUMNS = 120;
const MARGIN = 4;

export type Cell = "pass" | "fail" | "unknown";

interface Landmarks {
  range: Range | null;
  span: NonNullable<Details["span"]>;
  /** Where suspects stand, and where builders last passed and first failed, the most telling first. */
  marks: number[];
  tip: number;
}

/** The positions to show: all around its start and its end, and of a long story only where something happened. */
export function columnsOf({ range, span, marks, tip }: Landmarks): number[] {
  const around = (position: number, reach: number): number[] => integers(position - reach, position + reach + 1);
  const [start, end] = [range?.after ?? span.first, span.passed ?? Math.min(tip, span.last + MAX_COLUMNS / 4)];
  const edges = [start, span.first, span.last, end];
  const wanted = [
    ...edges,
    ...marks.slice(0, MAX_COLUMNS / 2),
    ...edges.flatMap((edge) => around(edge, MARGIN)),
    ...integers(Math.max(start, span.first - MAX_COLUMNS / 4), Math.min(end, span.first + MAX_COLUMNS)),
  ];
  return uniq(wanted.filter((position) => position <= tip))
    .slice(0, MAX_COLUMNS)
    .sort((a, b) => a - b);
}

const TELLING: Cell[] = ["fail", "pass", "unknown"];

/** Of several builds of one commit, the one that tells most. */
export const mostTellingCell = <Built extends { outcome: Cell }>(cells: Built[]): Built | undefined =>
  sortBy(cells, [({ outcome }) => TELLING.indexOf(outcome)])[0];
