import clsx from "clsx";
import { Fragment, memo } from "react";
import { shortRevision } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark } from "@/components/ui/result-mark";
import type { OutputOf } from "@/lib/api/client";
import type { getIncidentGrid, Incident } from "@/lib/api/incidents";
import { counted, formatCount, percent } from "@/lib/triage/figures";
import { ownRange } from "./own-range";

type Grid = OutputOf<typeof getIncidentGrid>;

/** Up to this many columns have room for a hash that lies flat. */
const FLAT_COLUMNS = 16;
const WORDS = { pass: "passed", fail: "failed", unknown: "could not tell" };
const ENDINGS = { fixed: "fix", reverted: "revert", "test-disabled": "off", recovered: "end" };
const NAME_CELL =
  "sticky left-0 z-10 w-px shadow-[inset_-1px_0_var(--color-line)] bg-surface px-3 text-left font-normal";

function tagOf({ topSuspect, ending }: Incident, sha: string): string | null {
  if (sha === topSuspect?.commit.sha) return percent(topSuspect.probability);
  return sha === ending?.commit?.sha ? ENDINGS[ending.kind] : null;
}

function Header({ incident, commits }: { incident: Incident } & Pick<Grid, "commits">) {
  const lie =
    commits.length <= FLAT_COLUMNS
      ? "max-xl:rotate-180 max-xl:[writing-mode:vertical-rl]"
      : "rotate-180 [writing-mode:vertical-rl]";
  return (
    <tr className="border-b text-xs">
      <th className={clsx(NAME_CELL, "pb-1 align-bottom text-muted")}>Bot</th>
      {commits.map(({ commit: { sha, subject, authorName }, inRange, skippedBefore }) => (
        <Fragment key={sha}>
          {skippedBefore > 0 && (
            <th
              title={`${counted(skippedBefore, "commit")} left out`}
              className="w-6 bg-sunken px-1 pb-1 align-bottom font-normal text-muted"
            >
              +{formatCount(skippedBefore)}
            </th>
          )}
          <th
            data-in-range={inRange || undefined}
            className={clsx("p-0 py-1 align-bottom font-normal", inRange && "bg-accent-soft")}
          >
            <Link
              plain
              href={paths.commit(sha)}
              title={`${subject}\n${authorName}`}
              className="group flex min-w-6 flex-col items-center gap-0.5"
            >
              <span className="text-[10px] font-bold text-accent empty:hidden">{tagOf(incident, sha)}</span>
              <span className={clsx("font-mono text-[11px] group-hover:underline", lie, !inRange && "text-muted")}>
                {sha.slice(0, 7)}
              </span>
            </Link>
          </th>
        </Fragment>
      ))}
    </tr>
  );
}

const Row = memo(function Row({
  row,
  commits,
  isSteady,
}: { row: Grid["rows"][number]; isSteady: boolean } & Pick<Grid, "commits">) {
  const { builder, affected, cells } = row;
  const byColumn = new Map(cells.map((cell) => [cell.column, cell]));
  const { after, upTo } = (isSteady && ownRange(cells)) || { after: -1, upTo: -1 };
  const line = (column: number) =>
    column >= after &&
    column <= upTo && (
      <span
        className={clsx(
          "absolute top-1/2 -mt-px h-0.5 bg-accent/60",
          column === after ? "left-1/2" : "left-0",
          column === upTo ? "right-1/2" : "right-0",
        )}
      />
    );
  return (
    <tr className="hover:bg-sunken/60">
      <th scope="row" className={NAME_CELL}>
        <Link
          plain
          href={paths.bot(builder.id)}
          title={builder.name}
          className={clsx(
            "block hover:underline max-sm:line-clamp-3 max-sm:w-28 max-sm:py-0.5 max-sm:text-xs/3.5 max-sm:wrap-anywhere sm:max-w-72 sm:truncate",
            !affected && "text-muted",
          )}
        >
          {builder.name}
        </Link>
      </th>
      {commits.map(({ commit, inRange, skippedBefore }, column) => {
        const cell = byColumn.get(column);
        return (
          <Fragment key={commit.sha}>
            {skippedBefore > 0 && <td className="relative bg-sunken">{line(column - 0.5)}</td>}
            <td className={clsx("relative h-6.5 p-0 text-center", inRange && "bg-accent-soft")}>
              {line(column)}
              {cell && (
                <Link plain href={paths.build(cell.buildId)} tabIndex={-1} className="relative mx-auto flex w-fit">
                  <ResultMark
                    mark={cell.outcome}
                    label={`${builder.name} ${WORDS[cell.outcome]} at ${shortRevision(commit.sha)}`}
                  />
                </Link>
              )}
            </td>
          </Fragment>
        );
      })}
    </tr>
  );
});

/** Runs once, so that a refresh never moves what a person has scrolled to. */
function showRange(box: HTMLDivElement | null): void {
  const last = [...(box?.querySelectorAll<HTMLElement>("[data-in-range]") ?? [])].at(-1);
  if (box && last) box.scrollLeft = last.offsetLeft - box.clientWidth * 0.7;
}

export function GridTable({ incident, commits, rows }: { incident: Incident } & Pick<Grid, "commits" | "rows">) {
  return (
    <div ref={showRange} className="isolate overflow-x-auto">
      <table aria-label="Result of each bot at each commit" className="w-full border-collapse">
        <thead>
          <Header incident={incident} commits={commits} />
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.builder.id} row={row} commits={commits} isSteady={incident.class === "regression"} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
