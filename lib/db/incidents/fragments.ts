import { Prisma } from "../generated/client";

// Without OFFSET 0, the planner starts these from every breakage or every flake in the history.

/** A lateral subquery: the breakages that `build` is a failure of. */
export const BREAKAGES_OF_BUILD = Prisma.sql`LATERAL (
  SELECT * FROM "Breakage" WHERE "builderId" = build."builderId" AND build.id = ANY("failedBuildIds")
    AND "lastSeenAt" >= coalesce(build."finishedAt", build."startedAt") ORDER BY "lastSeenAt" OFFSET 0)`;

/** A lateral subquery: the incidents that `breakage` is part of. */
export const INCIDENTS_OF_BREAKAGE = Prisma.sql`LATERAL (
  SELECT id, class, "sortKey" FROM "IncidentBreakage" JOIN "Incident" ON id = "incidentId"
  WHERE "breakageId" = breakage.id OFFSET 0)`;

export const BREAKAGE_IS_FLAKY = Prisma.sql`EXISTS (
  SELECT FROM ${INCIDENTS_OF_BREAKAGE} AS incident WHERE class = 'flaky' OFFSET 0)`;
