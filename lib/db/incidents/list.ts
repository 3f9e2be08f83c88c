import type { z } from "zod";
import { numbersInCursor } from "@/lib/api/cursor";
import { toPage } from "@/lib/api/fields";
import { INCIDENT_TABS, type IncidentTab, type listIncidents, type listIncidentTests } from "@/lib/api/incidents";
import type { Db } from "../connection";
import { Prisma } from "../generated/client";
import { readIncidentSummaries } from "./summaries";

const MOST_COUNTED = 1000;
const MAX_OFFSET = 1e9;

type Query = z.output<typeof listIncidents.input>;

const { sql } = Prisma;
const contains = (column: Prisma.Sql, text: string): Prisma.Sql => sql`strpos(lower(${column}), lower(${text})) > 0`;
const withKey = (condition: Prisma.Sql): Prisma.Sql =>
  sql`id = ANY(ARRAY(SELECT "incidentId" FROM "FailureKey" key JOIN "IncidentKey" ON "keyId" = key.id WHERE ${condition}))`;
const SNOOZED = sql`coalesce("snoozedUntil" > now(), false)`;

function filtersOf({
  q,
  builderId,
  sourceId,
  branch,
  owner,
  unclaimed,
  snoozed,
  author,
  nextStep,
  test,
  signature,
}: Query): Prisma.Sql {
  const filters = [
    sql`true`,
    q && contains(sql`concat_ws(' ', message, test, "blameFrame")`, q),
    builderId !== undefined && sql`${builderId} = ANY("builderIds")`,
    sourceId !== undefined && sql`"builderIds" && ARRAY(SELECT id FROM "Builder" WHERE "sourceId" = ${sourceId})`,
    branch && sql`"branchId" IN (SELECT id FROM "Branch" WHERE name = ${branch})`,
    owner && sql`lower(owner) = lower(${owner})`,
    unclaimed !== undefined && sql`(owner IS NULL) = ${unclaimed}`,
    snoozed !== undefined && sql`${SNOOZED} = ${snoozed}`,
    author && contains(sql`"suspectAuthor"`, author),
    nextStep && sql`"nextStep" = ${nextStep}`,
    test && withKey(sql`key.test = ${test}`),
    signature && withKey(sql`key.signature = ${signature}`),
  ];
  return Prisma.join(
    filters.filter((filter) => typeof filter === "object"),
    " AND ",
  );
}

export async function readIncidentPage(db: Db, query: Query): Promise<z.input<typeof listIncidents.output>> {
  const filters = filtersOf(query);
  const [offset = 0] = numbersInCursor(query.cursor, [MAX_OFFSET]);
  const wanted = offset + query.limit + 1;
  const ofTab = (tab: IncidentTab): Prisma.Sql => sql`FROM "Incident" WHERE tab = ${tab}::"IncidentTab" AND ${filters}`;
  // Only the open tab is short enough to sort by anything but its index.
  const sorted = (tab: IncidentTab): Prisma.Sql => sql`
    ARRAY(SELECT id ${ofTab(tab)} ORDER BY ${tab === "open" ? sql`${SNOOZED},` : Prisma.empty} "sortKey" DESC, id DESC LIMIT ${wanted})`;
  const counted = (tab: IncidentTab): Prisma.Sql =>
    sql`${tab}::text, (SELECT count(*) FROM (SELECT ${ofTab(tab)} LIMIT ${MOST_COUNTED}) AS some_rows)`;
  const tabs = query.tab === "all" ? INCIDENT_TABS : [query.tab];
  const [found] = await db.$queryRaw<[{ ids: number[]; counts: Record<IncidentTab, number> }]>`
    SELECT ${Prisma.join(tabs.map(sorted), " || ")} AS ids, json_build_object(${Prisma.join(INCIDENT_TABS.map(counted))}) AS counts`;
  const { items, next } = toPage(found.ids.slice(offset, wanted), query.limit, () => offset + query.limit);
  return { items: await readIncidentSummaries(db, items), next, counts: found.counts };
}

type TestPage = z.input<typeof listIncidentTests.output>;

export async function readTestPage(
  db: Db,
  { id, q, limit, cursor }: z.output<typeof listIncidentTests.input>,
): Promise<TestPage> {
  const [offset = 0] = numbersInCursor(cursor, [MAX_OFFSET]);
  const rows = await db.$queryRaw<TestPage["items"]>`
    SELECT key.test, key.signature, key.kind, key.message, shown."builderCount", shown.failing, shown."buildId"
    FROM "IncidentKey" shown, LATERAL (SELECT * FROM "FailureKey" WHERE id = shown."keyId" OFFSET 0) AS key
    WHERE shown."incidentId" = ${id} AND ${contains(sql`key.test`, q ?? "")}
    ORDER BY key.test COLLATE "C", key.signature OFFSET ${offset} LIMIT ${limit + 1}`;
  return toPage(rows, limit, () => offset + limit);
}
