import clsx from "clsx";
import { shortRevision } from "@/components/ui/format";
import { ResultMark, type Mark } from "@/components/ui/result-mark";
import type { Bisection } from "@/lib/api/bisections";
import { counted, percent } from "@/lib/triage/figures";

/** Up to this many bars have room for a figure and a hash each. */
const LABELLED = 10;
/** Below this a bar is not told from the others by a figure. */
const NOTABLE = 0.15;

type Bar = Bisection["commits"][number];

function markOf({ failed, passed, skipped }: Bar, isNext: boolean): Mark | null {
  if (isNext) return "running";
  if (failed > 0) return "fail";
  if (passed > 0) return "pass";
  return skipped > 0 ? "skipped" : null;
}

function describe({ sha, subject, probability, prior, failed, passed, skipped }: Bar): string {
  const tries = Object.entries({ failed, passed, skipped }).filter(([, count]) => count > 0);
  return [
    `${shortRevision(sha)} ${subject}`,
    `${percent(probability)}, from ${percent(prior)}`,
    ...tries.map(([outcome, count]) => `${outcome} ${counted(count, "time")}`),
  ].join("\n");
}

/** The chance that each commit is the culprit, oldest on the left, with what it was before any probe. */
export function ProbabilityChart({ bisection: { commits, next, outside, failRate } }: { bisection: Bisection }) {
  const top = commits.reduce((most, { probability, prior }) => Math.max(most, probability, prior), 0.01);
  const height = (share: number) => `${(share / top) * 100}%`;
  const labelled = commits.length <= LABELLED;
  const likeliest = commits.toSorted((a, b) => b.probability - a.probability).slice(0, 3);
  return (
    <figure className="flex flex-col gap-1">
      <div
        role="img"
        aria-label={`Probability of each of ${counted(commits.length, "commit")}. The likeliest: ${likeliest.map(describe).join("; ")}`}
        className={clsx("flex px-2 pt-5", commits.length <= 80 && "gap-0.5")}
      >
        {commits.map((bar) => {
          const mark = markOf(bar, bar.sha === next?.sha);
          return (
            <div
              key={bar.sha}
              title={describe(bar)}
              className="flex min-w-0 flex-1 flex-col items-center hover:bg-sunken"
            >
              <div className="relative flex h-20 w-full items-end justify-center border-b border-line-strong">
                <div
                  className="absolute w-full max-w-14 border border-b-0 border-dashed border-line-strong"
                  style={{ height: height(bar.prior) }}
                />
                <div
                  className="relative flex w-full max-w-14 min-w-px justify-center rounded-t-xs bg-accent"
                  style={{ height: height(bar.probability) }}
                >
                  {bar.probability >= (labelled ? 0.01 : NOTABLE) && (
                    <span className="absolute -top-5 bg-surface text-xs font-medium tabular-nums">
                      {percent(bar.probability)}
                    </span>
                  )}
                </div>
              </div>
              <div className="flex h-6 items-center">{mark && <ResultMark mark={mark} label={describe(bar)} />}</div>
              {labelled && (
                <span className="font-mono text-[11px] text-muted max-sm:hidden">{bar.sha.slice(0, 7)}</span>
              )}
            </div>
          );
        })}
      </div>
      <figcaption className="text-xs text-muted">
        The chance that each commit is the culprit, oldest first; dashed, before any probe.
        {next && " ▸ is the next to try."} Outside the range: {percent(outside)}.
        {failRate < 1 &&
          ` A broken commit is taken to fail ${percent(failRate)} of the time, so one pass proves little.`}
      </figcaption>
    </figure>
  );
}
