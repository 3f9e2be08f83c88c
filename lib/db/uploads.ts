import type { BuildResult } from "@/lib/api/builds";
import type { Upload, UploadFormat } from "@/lib/api/uploads";
import { found, UserError } from "@/lib/errors";
import type { CheckedLocation } from "@/lib/git/location";
import { redact } from "@/lib/sources/redact";
import { storeBuilds, storeDetails } from "./builds";
import type { Db } from "./connection";
import type { PrismaClient, Source } from "./generated/client";
import { storeLog } from "./logs";
import { ensureBranch, ensureRepository } from "./repositories";

const DEFAULT_NAME = "uploads";

async function ensureUploadSource(tx: Db, repositoryId: number, branch: string, name?: string): Promise<Source> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('new source'))`;
  const existing = await tx.source.findFirst({ where: { kind: "upload", repositoryId, name }, orderBy: { id: "asc" } });
  if (existing) return existing;
  const isTaken = (await tx.source.count({ where: { name: name ?? DEFAULT_NAME } })) > 0;
  if (isTaken && name) throw new UserError("conflict", `There is already another source named "${name}".`);
  await ensureBranch(tx, repositoryId, branch);
  const ownName = name ?? (isTaken ? `${DEFAULT_NAME}-${repositoryId}` : DEFAULT_NAME);
  return tx.source.create({ data: { name: ownName, kind: "upload", repositoryId, branch } });
}

export function createUploadSource(db: PrismaClient, checked: CheckedLocation, name?: string): Promise<Source> {
  return db.$transaction(async (tx) =>
    ensureUploadSource(tx, (await ensureRepository(tx, checked)).id, checked.branch, name),
  );
}

/** Uploads join the repository that is watched already, unless there is doubt about which. */
export async function sourceForUpload(db: PrismaClient, name?: string): Promise<Source> {
  const sources = await db.source.findMany({ where: { name }, orderBy: { id: "asc" } });
  const first = name ? found(sources[0], `The source "${name}"`) : sources[0];
  if (!first) {
    throw new UserError(
      "invalid",
      "No git repository is known yet. Name it once with `botsheriff upload --repo`, or add a source.",
    );
  }
  if (sources.some(({ repositoryId }) => repositoryId !== first.repositoryId)) {
    const names = sources.map((source) => `"${source.name}"`).join(", ");
    throw new UserError("invalid", `source: several repositories are watched; name one of the sources ${names}.`);
  }
  const own = sources.find(({ kind }) => kind === "upload");
  return own ?? db.$transaction((tx) => ensureUploadSource(tx, first.repositoryId, first.branch));
}

interface ReceivedUpload extends Upload {
  result: BuildResult;
  format: UploadFormat;
  /** The same for the same file and fields. */
  key: string;
}

interface StoredUpload {
  buildId: number;
  number: number;
  duplicate: boolean;
}

function findOrAddBuild(
  db: PrismaClient,
  source: Source,
  upload: ReceivedUpload,
): Promise<StoredUpload & { isWhole: boolean }> {
  const { builder: name, key: externalId, time, url, revision, branch, result, worker } = upload;
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('upload'), ${source.id}::int)`;
    const builder = await tx.builder.findUnique({ where: { sourceId_name: { sourceId: source.id, name } } });
    const where = { builderId: builder?.id ?? -1 };
    const known = await tx.build.findFirst({ where: { ...where, externalId } });
    if (known) {
      const isWhole = known.state !== "listed";
      return { buildId: known.id, number: known.number, duplicate: isWhole, isWhole };
    }
    if (upload.number !== undefined && (await tx.build.count({ where: { ...where, number: upload.number } }))) {
      throw new UserError(
        "conflict",
        `${name} already has a build ${upload.number}, with another file or other fields.`,
      );
    }
    const newest = await tx.build.findFirst({ where, orderBy: { number: "desc" }, select: { number: true } });
    const number = upload.number ?? (newest?.number ?? 0) + 1;
    const finishedAt = time ? new Date(time) : new Date();
    const record = {
      builder: name,
      number,
      startedAt: finishedAt,
      finishedAt,
      result,
      revision,
      branch,
      worker,
      externalId,
    };
    const [stored] = await storeBuilds(tx, source, [{ ...record, url: url && redact(url) }]);
    const { id, state } = found(stored, "The new build");
    await tx.source.update({ where: { id: source.id }, data: { syncedAt: new Date() } });
    return { buildId: id, number, duplicate: false, isWhole: state !== "listed" };
  });
}

type OpenLog = () => AsyncIterable<Uint8Array>;

/** A build whose storing was interrupted stays `listed`, and is finished when it is sent again. */
async function store(
  db: PrismaClient,
  source: Source,
  upload: ReceivedUpload,
  openLog: OpenLog,
): Promise<StoredUpload> {
  const { isWhole, ...stored } = await findOrAddBuild(db, source, upload);
  if (isWhole) return stored;
  const { buildId } = stored;
  await db.log.deleteMany({ where: { buildId } });
  await storeLog(db, buildId, { stepNumber: 0, name: upload.format, text: openLog() });
  await db.$transaction((tx) =>
    storeDetails(tx, buildId, { steps: [{ number: 0, name: "upload", result: upload.result }] }),
  );
  return stored;
}

const underWay = new Map<string, Promise<unknown>>();

/** A copy that arrives meanwhile waits for the first. */
export function storeUpload(
  db: PrismaClient,
  source: Source,
  upload: ReceivedUpload,
  openLog: OpenLog,
): Promise<StoredUpload> {
  const { key } = upload;
  const next = (): Promise<StoredUpload> => store(db, source, upload, openLog);
  const stored = underWay.get(key)?.then(next, next) ?? next();
  underWay.set(key, stored);
  return stored.finally(() => underWay.get(key) === stored && underWay.delete(key));
}
