import { uniq } from "es-toolkit";
import type { z } from "zod";
import type { diagnosePaste } from "@/lib/api/paste";
import type { Failure } from "@/lib/parse/failure";
import { buildAddress, type BuildAddress } from "@/lib/sources/build-links";
import type { Db } from "./connection";
import { failureFromRow } from "./failures";
import type { Build, Builder } from "./generated/client";
import { incidentsOfBuilds, incidentsOfSignatures } from "./incidents/lookups";

type Output = z.input<typeof diagnosePaste.output>;
type KnownIncidents = Output["diagnoses"][number]["incidents"];

const INCIDENTS_SHOWN = 5;

async function findBuild(
  db: Db,
  sourceId: number,
  address: BuildAddress,
): Promise<(Build & { builder: Builder }) | null> {
  const builder = await db.builder.findFirst({ where: { sourceId, ...address.builder } });
  if (!builder) return null;
  // After a master's reset, the number belongs to the newest build that has it.
  const where = { builderId: builder.id, number: address.number };
  return db.build.findFirst({ where, orderBy: { startedAt: "desc" }, include: { builder: true } });
}

/** From the database alone: a pasted URL is never fetched. `builderNames` are those that the text itself gives. */
export async function resolveLinks(db: Db, urls: URL[], builderNames: string[]): Promise<Output["links"]> {
  const sources = await db.source.findMany({
    where: { url: { not: null } },
    select: { id: true, name: true, kind: true, url: true },
  });
  async function resolve(url: URL): Promise<Output["links"][number]> {
    const unresolved = (problem: string): Output["links"][number] => ({ url: url.href, build: null, problem });
    const [match] = sources.flatMap((source) => {
      const address = buildAddress(source, url);
      return address ? [{ source, address }] : [];
    });
    if (!match) return unresolved("No source is configured for this address.");
    const build = await findBuild(db, match.source.id, match.address);
    if (!build)
      return unresolved(`This build of ${match.source.name} is not stored: it is too old, or not synced yet.`);
    if (builderNames.length && !builderNames.includes(build.builder.name)) {
      return unresolved(
        `This link now leads to ${build.builder.name}, which the text is not about: the master's ids have changed.`,
      );
    }
    const incidentIds = (await incidentsOfBuilds(db, [build.id]))[build.id]?.map(({ incidentId }) => incidentId) ?? [];
    return { url: url.href, build: { ...build, builder: build.builder.name, incidentIds }, problem: null };
  }
  const links = await Promise.all(urls.map(resolve));
  return links.filter(({ build }, index) => !build || links.findIndex((link) => link.build?.id === build.id) === index);
}

export async function storedFailures(
  db: Db,
  buildIds: number[],
  limit: number,
): Promise<{ entries: { failure: Failure; logId: number | null }[]; omitted: number }> {
  const where = { buildId: { in: buildIds } };
  const [rows, count] = await Promise.all([
    db.failure.findMany({ where, orderBy: { id: "asc" }, take: limit }),
    db.failure.count({ where }),
  ]);
  return {
    entries: rows.map((row) => ({ failure: failureFromRow(row), logId: row.logId })),
    omitted: count - rows.length,
  };
}

/** For each failure: the incidents with its signature, or else the open ones in which its test fails. */
export async function knownIncidents(db: Db, failures: Failure[]): Promise<KnownIncidents[]> {
  const bySignature = await incidentsOfSignatures(db, uniq(failures.map(({ signature }) => signature)));
  const [ended, byTest] = await Promise.all([
    db.incident.findMany({
      where: { id: { in: Object.values(bySignature).flat() }, endedAt: { not: null } },
      select: { id: true },
    }),
    db.incidentKey.findMany({
      where: {
        key: { test: { in: failures.flatMap(({ stableTest }) => stableTest ?? []) } },
        incident: { endedAt: null },
      },
      select: { incidentId: true, key: { select: { test: true } } },
      orderBy: { incidentId: "desc" },
    }),
  ]);
  return failures.map(({ signature, stableTest }) => {
    const same = (bySignature[signature] ?? []).map((id) => ({
      id,
      open: !ended.some((row) => row.id === id),
      matchedBy: "signature" as const,
    }));
    const sharingTest = same.some(({ open }) => open) ? [] : byTest.filter(({ key }) => key.test === stableTest);
    const others = uniq(sharingTest.map(({ incidentId }) => incidentId)).map((id) => ({
      id,
      open: true,
      matchedBy: "test" as const,
    }));
    return [...others, ...same].slice(0, INCIDENTS_SHOWN);
  });
}
