import type { JsonOption } from "./options";

/** Text from logs and commits must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Prints the result as one line of JSON, or as `describe` words it. */
export function print<T>({ json }: JsonOption, result: T, describe: (result: T) => string): void {
  console.log(json ? JSON.stringify(result) : printable(describe(result)));
}

/** Lines up rows of cells. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const align = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => align(row).trimEnd()).join("\n");
}
