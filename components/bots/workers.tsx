import { uniq } from "es-toolkit";
import { Badge } from "@/components/ui/badge";
import { formatDuration } from "@/components/ui/format";
import { Table } from "@/components/ui/table";
import type { BotStats, Worker } from "@/lib/api/bots";
import { formatCount, percent } from "@/lib/triage/figures";
import type { Draw } from "./bot-trends";
import { DayBars } from "./day-bars";

function Connection({ worker }: { worker: Worker | undefined }) {
  if (!worker) return null;
  if (!worker.connected) return <Badge tone="warn">offline</Badge>;
  return worker.paused ? <Badge tone="warn">paused</Badge> : <Badge tone="good">connected</Badge>;
}

interface WorkersProps {
  /** Those that the source lists today; `stats` also has those that built earlier. */
  workers: Worker[];
  stats: BotStats;
  draw: Draw | null;
}

/** Side by side, so that one bad machine stands out. */
export function Workers({ workers, stats, draw }: WorkersProps) {
  const names = uniq([...workers, ...stats.workers].map(({ name }) => name)).sort();
  if (names.length === 0) return null;
  const busiest = Math.max(1, ...stats.days.flatMap((day) => day.workers.map(({ builds }) => builds)));
  const barsOf = (name: string) =>
    draw?.((day) => {
      const { builds = 0, green = 0 } = day.workers.find((worker) => worker.name === name) ?? {};
      const parts = [
        { share: green / busiest, fill: "fill-good/45" },
        { share: (builds - green) / busiest, fill: "fill-bad" },
      ];
      return builds > 0 ? { parts, text: `${green} of ${builds} green` } : null;
    });

  return (
    <div className="border-t">
      <Table label="Workers">
        <thead>
          <tr>
            <th>Worker</th>
            <th className="text-right">Builds</th>
            <th className="text-right">Green</th>
            <th className="text-right max-sm:hidden">Flaky</th>
            <th className="text-right max-sm:hidden">Time</th>
            <th className="w-1/3">
              By day<span className="max-sm:hidden">, red on top</span>
            </th>
          </tr>
        </thead>
        <tbody className="tabular-nums">
          {names.map((name) => {
            const worker = workers.find((each) => each.name === name);
            const tally = stats.workers.find((each) => each.name === name);
            const { builds = 0, green = 0, flaky = 0, medianSeconds = null } = tally ?? {};
            const bars = barsOf(name);
            return (
              <tr key={name} className="*:align-middle">
                <th scope="row" className="wrap-anywhere">
                  {name} <Connection worker={worker} />
                  <div className="line-clamp-1 text-xs text-muted" title={worker?.host ?? undefined}>
                    {worker?.host}
                  </div>
                </th>
                <td className="text-right">{formatCount(builds)}</td>
                <td className="text-right">{builds > 0 ? percent(green / builds) : "–"}</td>
                <td className="text-right max-sm:hidden">{builds > 0 ? percent(flaky / builds) : "–"}</td>
                <td className="text-right whitespace-nowrap max-sm:hidden">
                  {medianSeconds === null ? "–" : formatDuration(medianSeconds)}
                </td>
                <td>{bars && <DayBars label={`Builds of ${name} by day`} bars={bars} className="h-6" />}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </div>
  );
}
