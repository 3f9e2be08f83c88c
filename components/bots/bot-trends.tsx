"use client";

import { range } from "es-toolkit";
import { parseAsNumberLiteral, useQueryState } from "nuqs";
import { formatDuration } from "@/components/ui/format";
import { Select } from "@/components/ui/inputs";
import { Section } from "@/components/ui/section";
import { Empty, Query } from "@/components/ui/states";
import { getBotStats, type BotStats, type Worker } from "@/lib/api/bots";
import { useApi } from "@/lib/api/hooks";
import { counted, percent } from "@/lib/triage/figures";
import { DayBars, type DayBar } from "./day-bars";
import { Workers } from "./workers";

const SPANS = [7, 14, 30, 90] as const;
const DAY_MS = 86_400_000;
const dayName = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

type Day = BotStats["days"][number];
export type Draw = (barOf: (day: Day) => Omit<DayBar, "day"> | null) => DayBar[];

/** One bar for each day up to the last that had builds, also for those that had none. */
function drawer({ days }: BotStats, span: number): Draw {
  const end = Date.parse(days.at(-1)?.day ?? "");
  const start = Math.min(end - (span - 1) * DAY_MS, Date.parse(days[0]?.day ?? ""));
  const byTime = new Map(days.map((day) => [Date.parse(day.day), day]));
  return (barOf) =>
    range(start, end + DAY_MS, DAY_MS).map((time) => {
      const day = byTime.get(time);
      return { day: dayName.format(time), ...((day && barOf(day)) ?? { parts: [], text: "no builds" }) };
    });
}

function Trend({ title, value, note, bars }: { title: string; value: string | null; note: string; bars: DayBar[] }) {
  return (
    <figure className="flex min-w-0 flex-col gap-1">
      <figcaption>
        <div className="caption">{title}</div>
        <span className="text-xl font-semibold tabular-nums">{value ?? "–"}</span>{" "}
        <span className="text-xs text-muted">{note}</span>
      </figcaption>
      <DayBars label={`${title} by day`} bars={bars} className="h-14" />
      <div aria-hidden className="flex justify-between text-xs text-muted">
        <span>{bars[0]?.day}</span>
        <span>{bars.at(-1)?.day}</span>
      </div>
    </figure>
  );
}

function Trends({ stats, draw }: { stats: BotStats; draw: Draw }) {
  const slowest = Math.max(1, ...stats.days.map((day) => day.medianSeconds ?? 0));
  // Flake rates are small, so their chart is as high as the worst day.
  const flakiest = Math.max(0.01, ...stats.days.map((day) => day.flaky / Math.max(1, day.builds)));
  const shareOf = (count: "green" | "flaky", fill: string, highest = 1) =>
    draw((day) =>
      day.builds > 0
        ? {
            parts: [{ share: day[count] / day.builds / highest, fill }],
            text: `${day[count]} of ${day.builds} ${count}`,
          }
        : null,
    );
  return (
    <div className="grid gap-x-8 gap-y-4 p-3 sm:grid-cols-3">
      <Trend
        title="Green share"
        value={stats.greenShare === null ? null : percent(stats.greenShare)}
        note={`of ${counted(stats.builds, "build")}`}
        bars={shareOf("green", "fill-good")}
      />
      <Trend
        title="Flake rate"
        value={stats.flakeRate === null ? null : percent(stats.flakeRate)}
        note={`${counted(stats.flaky, "build")} showed a flake`}
        bars={shareOf("flaky", "fill-flaky", flakiest)}
      />
      <Trend
        title="Build time"
        value={stats.medianSeconds === null ? null : formatDuration(stats.medianSeconds)}
        note="median of green builds"
        bars={draw(({ medianSeconds: seconds }) =>
          seconds === null
            ? null
            : { parts: [{ share: seconds / slowest, fill: "fill-accent" }], text: formatDuration(seconds) },
        )}
      />
    </div>
  );
}

export function BotTrends({ id, workers }: { id: number; workers: Worker[] }) {
  const [days, setDays] = useQueryState("days", parseAsNumberLiteral(SPANS).withDefault(14));
  const query = useApi(getBotStats, { id, days }, { keepPrevious: true });
  const span = (
    <Select
      aria-label="Period"
      value={days}
      onChange={({ target }) => void setDays(SPANS[target.selectedIndex] ?? null)}
    >
      {SPANS.map((count) => (
        <option key={count} value={count}>
          {count} days
        </option>
      ))}
    </Select>
  );
  return (
    <Section title="Health" hint="by day, up to its last build" actions={span} flush>
      <Query query={query} what="the figures">
        {(stats) => {
          const draw = stats.days.length > 0 ? drawer(stats, days) : null;
          return (
            <>
              {draw ? <Trends stats={stats} draw={draw} /> : <Empty title="No finished builds to measure yet" />}
              <Workers workers={workers} stats={stats} draw={draw} />
            </>
          );
        }}
      </Query>
    </Section>
  );
}
