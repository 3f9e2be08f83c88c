import { uniq } from "es-toolkit";
import type { Details } from "@/lib/triage/incidents/details";
import type { Window } from "@/lib/triage/incidents/leads";
import type { Packed } from "@/lib/triage/incidents/packing";
import type { KeyTally } from "@/lib/triage/incidents/tallies";
import type { Db } from "../connection";
import { Prisma, type Incident } from "../generated/client";
import { passingBuilders } from "./evidence";

type NotDescribed =
  "id" | "branchId" | "mergedIntoId" | "absorbed" | "frozen" | "dirty" | "loud" | "createdAt" | "changedAt";

export interface Description {
  row: Omit<Incident, NotDescribed | "symptoms" | "hullFrom" | "hullTo" | "details" | "passingBuilderIds">;
  details: Details;
  keys: KeyTally[];
  breakageIds: number[];
  /** It is taken for a real regression, and so is worth a notice. */
  believed: boolean;
}

export interface Shown extends Description {
  id: number;
  /** A live build changed it. */
  loud: boolean;
  /** The incidents that it has failures from, which may have been announced already. */
  sources: number[];
}

/** All that one pass found. */
export interface Findings {
  branchId: number;
  created: number[];
  grouped: { id: number; packed: Packed; hull: Window | null; units: string[] }[];
  shown: Shown[];
  hidden: { id: number; mergedIntoId: number; absorbed: boolean }[];
  /** Their builds were removed. */
  withdrawn: number[];
  /** Those that are dirty no longer. */
  settled: number[];
  breakages: { added: number[]; removed: number[] };
}

const json = (rows: unknown[]): Prisma.Sql => Prisma.sql`${JSON.stringify(rows)}::jsonb`;
const quoted = (names: string[], table = ""): Prisma.Sql =>
  Prisma.raw(names.map((name) => `${table}"${name}"`).join(", "));

/** Sets the columns that the rows name. */
async function updateIncidents(tx: Db, rows: { id: number }[], also = Prisma.empty): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).filter((name) => name !== "id");
  if (columns.length === 0) return;
  await tx.$executeRaw`
    UPDATE "Incident" old SET (${quoted(columns)}) = ROW(${quoted(columns, "given.")}) ${also}
    FROM jsonb_populate_recordset(NULL::"Incident", ${json(rows)}) AS given
    WHERE old.id = given.id AND old.id = ANY(${rows.map(({ id }) => id)}::int[])`;
}

/** Makes a table's rows for some incidents be `rows`, writing only those that differ. */
async function replaceRows(
  tx: Db,
  table: string,
  incidentIds: number[],
  key: string,
  rows: object[],
  values: string[] = [],
): Promise<void> {
  if (incidentIds.length === 0) return;
  const [name, keys, columns] = [quoted([table]), quoted(["incidentId", key]), quoted(["incidentId", key, ...values])];
  const update =
    values.length > 0
      ? Prisma.sql`UPDATE SET (${quoted(values)}) = ROW(${quoted(values, "excluded.")})`
      : Prisma.raw("NOTHING");
  await tx.$executeRaw`
    WITH given AS (SELECT ${columns} FROM jsonb_populate_recordset(NULL::${name}, ${json(rows)})),
    old AS (SELECT ${columns} FROM ${name} WHERE "incidentId" = ANY(${incidentIds}::int[])),
    gone AS (
      DELETE FROM ${name} WHERE ctid = ANY(ARRAY(
        SELECT (SELECT ctid FROM ${name} WHERE (${keys}) = (${quoted(["incidentId", key], "surplus.")}))
        FROM (SELECT ${keys} FROM old EXCEPT SELECT ${keys} FROM given) AS surplus)))
    INSERT INTO ${name} (${columns}) (SELECT * FROM given EXCEPT SELECT * FROM old) ON CONFLICT (${keys}) DO ${update}`;
}

const NEWS = ["class", "state", "nextStep", "suspectSha", "builderIds", "testCount"];

async function writeShown(tx: Db, shown: Shown[]): Promise<void> {
  const rows = shown.map(({ id, row, details }) => ({ id, ...row, details, mergedIntoId: null, absorbed: false }));
  const passing = passingBuilders(
    Prisma.sql`old."branchId"`,
    Prisma.sql`given."rangeTo"`,
    Prisma.sql`given."activeTo"`,
  );
  await updateIncidents(
    tx,
    rows,
    Prisma.sql`, "changedAt" = CASE WHEN (${quoted(NEWS, "old.")}) IS DISTINCT FROM (${quoted(NEWS, "given.")}) THEN now() ELSE old."changedAt" END,
      "passingBuilderIds" = ${passing}`,
  );
  const chains = uniq(shown.flatMap(({ row }) => row.chainSha ?? []));
  if (chains.length === 0) return;
  await tx.$executeRaw`
    UPDATE "Incident" later SET "nextStep" = coalesce((${earlierInChain(Prisma.sql`"nextStep"`)}), details->'recommendation'->>'action')
    WHERE "chainSha" = ANY(${chains}::text[]) AND "followUp"`;
}

/** A column of the open incident whose recommendation the row named `later` shares. */
export const earlierInChain = (column: Prisma.Sql): Prisma.Sql => Prisma.sql`
  SELECT ${column} FROM "Incident"
  WHERE "chainSha" = later."chainSha" AND "branchId" = later."branchId" AND NOT "followUp" AND tab::text = 'open' AND later.tab = 'open' AND later."followUp"
  ORDER BY "openedAt", id LIMIT 1`;

const NOT_WOKEN = { activeTo: null, wakeFrom: null, wakeBefore: null, horizon: null };

/** Bisections and filings follow only what triage joined: a person's merge may be undone. */
export async function hideIncidents(tx: Db, hidden: Findings["hidden"]): Promise<void> {
  if (hidden.length === 0) return;
  await updateIncidents(
    tx,
    hidden.map((row) => ({ ...row, ...NOT_WOKEN, tab: null, suspectSha: null, chainSha: null })),
  );
  await tx.$executeRaw`
    WITH hidden AS (SELECT * FROM jsonb_to_recordset(${json(hidden)}) AS row (id int, "mergedIntoId" int, absorbed bool)),
    keys AS (DELETE FROM "IncidentKey" WHERE "incidentId" = ANY(ARRAY(SELECT id FROM hidden))),
    links AS (DELETE FROM "IncidentBreakage" WHERE "incidentId" = ANY(ARRAY(SELECT id FROM hidden))),
    bisections AS (UPDATE "Bisection" SET "incidentId" = "mergedIntoId" FROM hidden WHERE absorbed AND "incidentId" = hidden.id)
    UPDATE "Filing" SET "incidentId" = "mergedIntoId" FROM hidden WHERE absorbed AND "incidentId" = hidden.id`;
}

async function withdraw(tx: Db, withdrawn: number[]): Promise<void> {
  if (withdrawn.length === 0) return;
  await tx.$executeRaw`
    UPDATE "Incident" SET frozen = true, state = 'ended', status = 'Its builds were removed', "nextStep" = 'wait',
      tab = CASE WHEN tab = 'open' THEN 'ended' ELSE tab END, "endedAt" = coalesce("endedAt", "lastSeenAt"),
      "sortKey" = extract(epoch FROM "lastSeenAt") * 1000, "failingBuilderCount" = 0, "changedAt" = now()
    WHERE id = ANY(${withdrawn}::int[])`;
}

/** Whoever was told of an incident is not told again of one that took over its failures. */
async function writeEvents(tx: Db, shown: Shown[]): Promise<void> {
  const rows = shown
    .filter(({ row }) => row.tab === "open" || row.tab === "ended")
    .map(({ id, loud, sources, believed, row }) => ({ id, loud, sources, believed, ended: row.tab === "ended" }));
  if (rows.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO "IncidentEvent" ("incidentId", kind, quiet)
    SELECT id, kind::"IncidentEventKind", quiet FROM (
      SELECT *, ARRAY(SELECT kind::text FROM "IncidentEvent" WHERE "incidentId" = ANY(sources || given.id)) AS told,
        ARRAY(SELECT kind::text FROM "IncidentEvent" WHERE "incidentId" = given.id) AS own
      FROM jsonb_to_recordset(${json(rows)}) AS given (id int, loud bool, sources int[], believed bool, ended bool)) AS incident,
    LATERAL (VALUES
      ('opened', believed OR 'opened' = ANY(told), NOT loud OR ended OR 'opened' = ANY(told)),
      ('ended', ended AND (believed OR 'opened' = ANY(told)), NOT loud OR 'opened' <> ALL(told) OR 'ended' = ANY(told))) AS event (kind, due, quiet)
    WHERE due AND kind <> ALL(own) ORDER BY id, kind DESC`;
}

/** Writes nothing, and says so, if triage's rows have changed since `version` was read. */
export async function writeFindings(tx: Db, version: number, findings: Findings): Promise<boolean> {
  const { branchId, created, grouped, shown, hidden, withdrawn, settled, breakages } = findings;
  const { count } = await tx.triageState.updateMany({
    where: { branchId, version },
    data: { version: { increment: 1 } },
  });
  if (count === 0) return false;
  if (created.length > 0) await tx.incident.createMany({ data: created.map((id) => ({ id, branchId })) });
  await updateIncidents(
    tx,
    grouped.map(({ id, packed, hull }) => ({
      id,
      symptoms: packed,
      hullFrom: hull?.after ?? null,
      hullTo: hull?.upTo ?? null,
    })),
  );
  await replaceRows(
    tx,
    "IncidentUnit",
    grouped.map(({ id }) => id),
    "unit",
    grouped.flatMap(({ id, units }) => units.map((unit) => ({ incidentId: id, unit }))),
  );
  await writeShown(tx, shown);
  await hideIncidents(tx, hidden);
  await withdraw(tx, withdrawn);
  const viewed = [...shown.map(({ id }) => id), ...withdrawn];
  const keys = shown.flatMap(({ id, keys: own }) =>
    own.map(({ keyId, builderCount, failureCount, failing, buildId }) => ({
      incidentId: id,
      keyId,
      builderCount,
      failureCount,
      failing,
      buildId,
    })),
  );
  await replaceRows(tx, "IncidentKey", viewed, "keyId", keys, ["builderCount", "failureCount", "failing", "buildId"]);
  await replaceRows(
    tx,
    "IncidentBreakage",
    viewed,
    "breakageId",
    shown.flatMap(({ id, breakageIds }) => breakageIds.map((breakageId) => ({ incidentId: id, breakageId }))),
  );
  await writeEvents(tx, shown);
  await tx.$executeRaw`
    WITH taken AS (UPDATE "Breakage" SET pending = NULL WHERE id = ANY(${breakages.added}::int[])),
    clean AS (UPDATE "Incident" SET dirty = false, loud = false WHERE id = ANY(${settled}::int[]) AND dirty)
    DELETE FROM "Breakage" WHERE id = ANY(${breakages.removed}::int[])`;
  return true;
}
