import { UserError } from "@/lib/errors";

/** Reads a cursor made of whole numbers joined by dashes, each up to its entry in `limits`. */
export function numbersInCursor(cursor: string | undefined, limits = [2 ** 31 - 1]): number[] {
  if (cursor === undefined) return [];
  const numbers = /^\d+(?:-\d+)*$/.test(cursor) ? cursor.split("-").map(Number) : [];
  if (numbers.length === limits.length && numbers.every((number, index) => number <= (limits[index] ?? 0)))
    return numbers;
  throw new UserError("invalid", "cursor: must be the `next` of the page before.");
}
