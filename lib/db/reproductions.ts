import { sortBy } from "es-toolkit";
import { reproduce } from "@/lib/act/repro";
import { isWindows, type BotBuild } from "@/lib/act/repro/bot-build";
import { invocationsOfStep, ShellTrace, type Invocation } from "@/lib/act/repro/invocations";
import { machineCost } from "@/lib/act/repro/needs";
import { stagesIn } from "@/lib/act/repro/stages";
import type { Reproduction } from "@/lib/api/reproduction";
import { found } from "@/lib/errors";
import { isUrl } from "@/lib/git/location";
import { buildFactsSchema } from "@/lib/sources/build-facts";
import { stepCommandSchema, type StepCommand } from "@/lib/sources/step-command";
import type { Db } from "./connection";
import { failureFromRow } from "./failures";
import type { Step } from "./generated/client";
import { incidentFailures } from "./incidents/failures";
import { resolveIncident } from "./incidents/lookups";
import { readLogLines, type LineRange } from "./logs";

/** Of a longer log, only the start of each sub-step is searched for the commands that a script echoed. */
const WHOLE_LOG_LINES = 100_000;
const SUB_STEP_LINES = 3000;
/** How far back a configure step is sought, for bots that run CMake only in a new build folder. */
const EARLIER_BUILDS = 200;

function loadFailures(db: Db, ids: number[]) {
  const repository = { select: { location: true, webUrl: true } };
  const build = {
    include: { builder: true, branch: { select: { repository } }, steps: { orderBy: { number: "asc" as const } } },
  };
  return db.failure.findMany({ where: { id: { in: ids } }, include: { build, log: { select: { stepNumber: true } } } });
}

type Loaded = Awaited<ReturnType<typeof loadFailures>>[number];

const commandOf = (step: Pick<Step, "command"> | undefined): StepCommand | null =>
  stepCommandSchema.safeParse(step?.command).data ?? null;

function rangesBefore(line: number, subSteps: Step[]): LineRange[] {
  if (line <= WHOLE_LOG_LINES) return [{ from: 1, to: line }];
  const starts = [
    1,
    ...subSteps.flatMap(({ firstLine }) => (firstLine && firstLine > 1 && firstLine < line ? firstLine : [])),
  ];
  const length = subSteps.length > 0 ? SUB_STEP_LINES : WHOLE_LOG_LINES;
  return starts.map((from, index) => ({ from, to: Math.min(from + length, (starts[index + 1] ?? line) - 1) }));
}

async function echoedInvocations(db: Db, logId: number, ranges: LineRange[], trace: ShellTrace): Promise<Invocation[]> {
  for (const range of ranges) {
    trace.skipAhead();
    for await (const { lines } of readLogLines(db, logId, range)) lines.forEach((line) => trace.readOutput(line));
  }
  return trace.invocations;
}

async function earlierConfiguration(db: Db, { builderId, startedAt, steps }: Loaded["build"]) {
  const names = steps.filter(({ result }) => result === "skipped").map(({ name }) => name);
  if (!names.some((name) => /cmake/i.test(name))) return undefined;
  const [earlier] = await db.$queryRaw<(Pick<Step, "command"> & { number: number })[]>`
    SELECT build.number, step.command FROM (
      SELECT id, number, "startedAt" FROM "Build" WHERE "builderId" = ${builderId} AND "startedAt" < ${startedAt}
      ORDER BY "startedAt" DESC LIMIT ${EARLIER_BUILDS}) AS build
    JOIN "Step" step ON step."buildId" = build.id
    WHERE step.name = ANY(${names}) AND step.command -> 'argv' ->> 0 LIKE '%cmake%'
    ORDER BY build."startedAt" DESC, step.number LIMIT 1`;
  return earlier;
}

async function botBuildOf(db: Db, row: Loaded): Promise<BotBuild> {
  const { builder, steps, properties } = row.build;
  const failure = failureFromRow(row);
  const windows = isWindows({ builder });
  const named = steps.find(({ name }) => name === row.step);
  const number = row.log?.stepNumber ?? named?.parent ?? named?.number ?? Infinity;
  const failedStep = commandOf(steps.find((step) => step.number === number));
  const ofStep = (command: StepCommand | null): Invocation[] => (command ? invocationsOfStep(command, windows) : []);
  const invocations = steps.filter((step) => step.number <= number).flatMap((step) => ofStep(commandOf(step)));
  const bot = { failure, builder, facts: buildFactsSchema.parse(properties), failedStep, invocations };

  if (row.logId !== null && ofStep(failedStep).length === 0) {
    const trace = new ShellTrace(failedStep ?? { directory: null, environment: {} }, windows);
    const ranges = rangesBefore(
      failure.log.first,
      steps.filter(({ parent }) => parent === number),
    );
    invocations.push(...(await echoedInvocations(db, row.logId, ranges, trace)));
  }
  const earlier = stagesIn(invocations).length === 0 ? await earlierConfiguration(db, row.build) : undefined;
  return earlier
    ? { ...bot, invocations: [...ofStep(commandOf(earlier)), ...invocations], configuredIn: earlier.number }
    : bot;
}

async function reproductionOf(db: Db, row: Loaded, revision: string | undefined) {
  const { build } = row;
  const { location, webUrl } = build.branch.repository;
  // A path on the server means nothing on a reader's machine.
  const repository = isUrl(location) ? location : (webUrl ?? location);
  const checkout = { repository, isRemote: isUrl(repository), revision: revision ?? build.revision };
  const { id, name, platform } = build.builder;
  const about = { failureId: row.id, buildId: build.id, builder: { id, name, platform }, repository: location };
  return { ...about, ...reproduce(await botBuildOf(db, row), checkout) };
}

export async function failureReproduction(db: Db, id: number, revision?: string): Promise<Reproduction> {
  const [row] = await loadFailures(db, [id]);
  return reproductionOf(db, found(row, `Failure ${id}`), revision);
}

export interface IncidentReproductionOptions {
  limit?: number;
  revision?: string;
  builderId?: number;
}

/** One for each of the incident's bots, the easiest first. Only the logs of the `limit` easiest machines are read. */
export async function incidentReproductions(
  db: Db,
  incidentId: number,
  { limit = 1, revision, builderId }: IncidentReproductionOptions = {},
): Promise<Reproduction[]> {
  const { id } = await resolveIncident(db, incidentId);
  const seen = (await incidentFailures(db, id)).filter((one) => one.builderId === (builderId ?? one.builderId));
  const failureOn = new Map(seen.map((one) => [one.builderId, one]));
  const builders = await db.builder.findMany({
    where: { id: { in: [...failureOn.keys()] } },
    orderBy: { name: "asc" },
  });
  const sightings = builders.map((builder) => ({ ...found(failureOn.get(builder.id), "The failure"), builder }));
  // Two spares, since a log may show that a bot is harder than its name suggests.
  const easiest = sortBy(sightings, [machineCost]).slice(0, limit + 2);
  const rows = await loadFailures(
    db,
    easiest.map((sighting) => sighting.id),
  );
  const reproductions = await Promise.all(rows.map((row) => reproductionOf(db, row, revision)));
  return sortBy(reproductions, [({ difficulty }) => difficulty, ({ builder }) => builder.name]).slice(0, limit);
}
