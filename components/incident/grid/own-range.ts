export interface Cell {
  column: number;
  outcome: "pass" | "fail" | "unknown";
}

/** A bot's own range, as columns: after its last pass, up to its first failure. Null if it never passed or failed. */
export function ownRange(cells: Cell[]): { after: number; upTo: number } | null {
  const columnsOf = (wanted: Cell["outcome"]) =>
    cells.filter(({ outcome }) => outcome === wanted).map(({ column }) => column);
  const upTo = Math.min(...columnsOf("fail"));
  const after = Math.max(...columnsOf("pass").filter((column) => column < upTo));
  return Number.isFinite(upTo) && Number.isFinite(after) ? { after, upTo } : null;
}
