import { groupBy, uniq } from "es-toolkit";
import { isGreen } from "@/lib/api/builds";
import type { Outcome } from "@/lib/triage/bisect";
import { judgeBuild, type Sought } from "@/lib/triage/bisect/judge";
import { readCommitsBySha } from "../commits";
import type { Db } from "../connection";
import type { Prisma, Probe } from "../generated/client";
import type { Plan } from "./plan";

/** More builds than this in one range add nothing. */
const MAX_FLEET_BUILDS = 1000;

export interface JudgedBuild {
  buildId: number;
  builderId: number;
  builderName: string;
  revision: string | null;
  outcome: Outcome;
  note: string | null;
}

/** What the newest builds of the builders that show the failure say of it. Other builders clear no commit. */
export async function judgeBuilds(
  db: Db,
  sought: Record<string, Sought>,
  where: Prisma.BuildWhereInput,
  limit: number,
): Promise<JudgedBuild[]> {
  const wanted = Object.values(sought).flatMap(({ failures }) => failures);
  const builds = await db.build.findMany({
    where: { AND: [where, { state: "ready", builderId: { in: Object.keys(sought).map(Number) } }] },
    orderBy: [{ position: "desc" }, { id: "desc" }],
    take: limit,
    select: { id: true, builderId: true, revision: true, result: true, builder: { select: { name: true } } },
  });
  const buildId = { in: builds.filter(({ result }) => !isGreen(result)).map(({ id }) => id) };
  const steps = await db.step.findMany({
    where: { buildId, name: { in: uniq(Object.values(sought).map(({ step }) => step)) } },
    select: { buildId: true, name: true, result: true, ranToEnd: true },
  });
  const signature = { in: uniq(wanted.map((failure) => failure.signature)) };
  const failures = await db.failure.findMany({
    where: { buildId, OR: [{ signature }, { stableTest: { in: uniq(wanted.flatMap(({ test }) => test ?? [])) } }] },
    select: { buildId: true, signature: true, stableTest: true },
  });
  const [stepsOf, failuresOf] = [groupBy(steps, (row) => row.buildId), groupBy(failures, (row) => row.buildId)];
  return builds.reverse().flatMap(({ id, builderId, builder, revision, result }) => {
    const own = sought[builderId];
    const record = {
      green: isGreen(result),
      steps: (stepsOf[id] ?? []).map((step) => ({ ...step, passed: isGreen(step.result) })),
      failures: (failuresOf[id] ?? []).map((failure) => ({ ...failure, test: failure.stableTest })),
    };
    return own ? [{ buildId: id, builderId, builderName: builder.name, revision, ...judgeBuild(record, own) }] : [];
  });
}

/** Counts the builds in the range that are not counted yet. */
export async function addFleetProbes(db: Db, bisectionId: number, plan: Plan, probes: Probe[]): Promise<void> {
  const shas = new Set([plan.base, ...plan.commits.map(({ sha }) => sha)]);
  // Positions may have changed since the start.
  const [first, last] = await readCommitsBySha(db, plan.branchId, [plan.base, plan.commits.at(-1)?.sha ?? ""]);
  if (!first || !last) return;
  const awaited = probes.filter(({ outcome, undoneAt }) => !outcome && !undoneAt).map(({ sha }) => sha);
  const where = {
    branchId: plan.branchId,
    position: { gte: first.position, lte: last.position },
    id: { notIn: probes.flatMap(({ buildId }) => buildId ?? []) },
    NOT: { forced: true, revision: { in: awaited } },
  };
  const room = MAX_FLEET_BUILDS - probes.filter(({ origin }) => origin === "fleet").length;
  const judged = room > 0 ? await judgeBuilds(db, plan.sought, where, room) : [];
  await db.probe.createMany({
    data: judged.flatMap(({ buildId, builderName, revision, outcome, note }) =>
      revision && shas.has(revision)
        ? [{ bisectionId, sha: revision, origin: "fleet" as const, outcome, note, buildId, actor: builderName }]
        : [],
    ),
  });
}
