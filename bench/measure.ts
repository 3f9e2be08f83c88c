import { table } from "@/lib/cli/shared/print";

export async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** The p95 of `work` in ms, run one round after another. */
export async function p95Of(rounds: number, work: (round: number) => Promise<unknown>): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push((await timed(() => work(round)))[0]);
  return percentile(times, 0.95);
}

export type Cell = string | number;

export function report(title: string, rows: Cell[][]): void {
  const format = (cell: Cell): string => (typeof cell === "string" ? cell : cell.toFixed(cell < 10 ? 1 : 0));
  console.log(`\n## ${title}\n\n${table(rows.map((row) => row.map(format)))}`);
}

/** Makes the server work a reply out, as it must after each change to the database, rather than give one it has kept. */
export const AFRESH = { "cache-control": "no-cache" };

export async function timeGet(url: string, headers = {}): Promise<number> {
  const [ms, { ok, body }] = await timed(async () => {
    const response = await fetch(url, { headers });
    return { ok: response.ok, body: await response.text() };
  });
  if (!ok) throw new Error(`${url}: ${body}`);
  return ms;
}
