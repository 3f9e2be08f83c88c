import { groupBy, sortBy, uniq } from "es-toolkit";
import type { z } from "zod";
import type { getIncidentGrid } from "@/lib/api/incidents";
import { detailsSchema, type Milestone } from "@/lib/triage/incidents/details";
import { columnsOf, mostTellingCell, type Cell } from "@/lib/triage/incidents/grid";
import type { Run } from "@/lib/triage/incidents/types";
import { branchEnd } from "../branch-history";
import { summarizeCommits } from "../commit-summaries";
import { readCommitsBySha } from "../commits";
import type { Db } from "../connection";
import { readCommitsAt } from "./evidence";
import type { IncidentRow } from "./lookups";

const MAX_ROWS = { affected: 200, others: 20 };
const SUSPECTS_MARKED = 5;

type Grid = z.input<typeof getIncidentGrid.output>;
type ShownRun = Run & { builderId: number; failedBuildIds: number[] };

interface Built {
  id: number;
  builderId: number;
  position: number;
  green: boolean;
  ranStep: boolean;
}

function readRuns(db: Db, incidentId: number): Promise<ShownRun[]> {
  return db.$queryRaw<{ run: ShownRun }[]>`
    SELECT run || jsonb_build_object('builderId', "builderId", 'failedBuildIds', "failedBuildIds") AS run
    FROM "IncidentBreakage" link, LATERAL (SELECT * FROM "Breakage" WHERE id = link."breakageId" OFFSET 0) AS breakage
    WHERE link."incidentId" = ${incidentId} AND placed`.then((rows) => rows.map(({ run }) => run));
}

function readBuilt(db: Db, branchId: number, positions: number[], steps: string[]): Promise<Built[]> {
  return db.$queryRaw`
    SELECT id, "builderId", position, green, NOT green AND EXISTS (
      SELECT FROM "Step" WHERE "buildId" = build.id AND name = ANY(${steps}::text[]) AND "ranToEnd" OFFSET 0) AS "ranStep"
    FROM unnest(${positions}::int[]) AS wanted (at), LATERAL (
      SELECT *, coalesce(result IN ('success', 'warnings'), false) AS green FROM "Build"
      WHERE "branchId" = ${branchId} AND position = wanted.at OFFSET 0) AS build
    WHERE state = 'ready'`;
}

/** Whether its test was disabled at a position. */
async function readDisabled(db: Db, branchId: number, milestones: Milestone[]): Promise<(position: number) => boolean> {
  const shas = (kinds: Milestone["kind"][]): string[] =>
    milestones.flatMap(({ kind, sha }) => (kinds.includes(kind) ? (sha ?? []) : []));
  const off = shas(["test-disabled"]);
  const switches =
    off.length > 0 ? await readCommitsBySha(db, branchId, [...off, ...shas(["failing-again", "fixed"])]) : [];
  return (position) => off.includes(switches.findLast((commit) => commit.position <= position)?.sha ?? "");
}

/** Between a run's passes, a build that does not show the failure could not tell. */
function outcomeOf({ id, position, green, ranStep }: Built, runs: ShownRun[], disabled: boolean): Cell {
  if (runs.some(({ failedBuildIds }) => failedBuildIds.includes(id))) return "fail";
  const within = runs.some(
    ({ lastPass, nextPass }) =>
      position > (lastPass?.position ?? -Infinity) && position < (nextPass?.position ?? Infinity),
  );
  return !disabled && (green || (ranStep && !within)) ? "pass" : "unknown";
}

export async function readGrid(
  db: Db,
  { id, branchId, rangeFrom, rangeTo, builderIds, details }: IncidentRow,
): Promise<Grid> {
  const { span, suspects, milestones } = detailsSchema.parse(details);
  const runs = sortBy(await readRuns(db, id), [({ firstFailure }) => firstFailure.position]);
  if (!span || runs.length === 0) return { commits: [], rows: [], moreBuilders: 0 };
  const marked = await readCommitsBySha(
    db,
    branchId,
    suspects.slice(0, SUSPECTS_MARKED).map(({ sha }) => sha),
  );
  const isDisabledAt = await readDisabled(db, branchId, milestones);
  const range = rangeTo === null ? null : { after: rangeFrom, upTo: rangeTo };
  const edges = (range ? runs : runs.toReversed()).flatMap((run) => [run.firstFailure, run.lastPass]);
  const marks = uniq([...marked, ...edges].flatMap((one) => one?.position ?? []));
  const wanted = columnsOf({ range, span, marks, tip: (await branchEnd(db, branchId, "desc"))?.position ?? 0 });
  const commits = await summarizeCommits(db, await readCommitsAt(db, branchId, wanted));
  const positions = commits.map(({ position }) => position);

  const built = groupBy(
    await readBuilt(db, branchId, positions, uniq(runs.map(({ step }) => step))),
    (build) => build.builderId,
  );
  const runsOf = groupBy(runs, (run) => run.builderId);
  const builders = await db.builder.findMany({
    where: { id: { in: Object.keys(built).map(Number) } },
    select: { id: true, name: true },
  });
  const rows = builders.map((builder) => ({
    builder,
    affected: builderIds.includes(builder.id),
    cells: Object.values(groupBy(built[builder.id] ?? [], ({ position }) => position)).flatMap(
      (builds) =>
        mostTellingCell(
          builds.map((build) => ({
            column: positions.indexOf(build.position),
            buildId: build.id,
            outcome: outcomeOf(build, runsOf[builder.id] ?? [], isDisabledAt(build.position)),
          })),
        ) ?? [],
    ),
  }));
  const busiestFirst = sortBy(rows, [({ cells }) => -cells.length, ({ builder }) => builder.name]);
  const shown = [
    ...busiestFirst.filter(({ affected }) => affected).slice(0, MAX_ROWS.affected),
    ...busiestFirst.filter(({ affected }) => !affected).slice(0, MAX_ROWS.others),
  ];
  return {
    commits: commits.map((commit, index) => ({
      commit,
      inRange: rangeFrom !== null && rangeTo !== null && commit.position > rangeFrom && commit.position <= rangeTo,
      skippedBefore: commit.position - (positions[index - 1] ?? commit.position - 1) - 1,
    })),
    rows: shown.map((row) => ({ ...row, cells: sortBy(row.cells, ["column"]) })),
    moreBuilders: rows.length - shown.length,
  };
}
