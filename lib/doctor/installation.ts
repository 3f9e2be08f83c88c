import { uniqBy } from "es-toolkit";
import type { Finding } from "@/lib/api/system";
import type { Context } from "@/lib/context";
import { listWebhooks } from "@/lib/db/webhooks";
import { checkLocation } from "@/lib/git/location";
import { adapterFor, clientFor } from "@/lib/sources/adapters";
import { examine } from "./finding";

async function database({ pool }: Context): Promise<string> {
  const { rows } = await pool.query<{ detail: string; encoding: string }>(
    `SELECT current_setting('server_encoding') AS encoding,
       format('%s, %s', substring(version() FROM '^(.*?) on '), pg_size_pretty(pg_database_size(current_database()))) AS detail`,
  );
  const { detail = "", encoding } = rows[0] ?? {};
  if (encoding !== "UTF8") throw new Error(`Its encoding is ${encoding}. Logs and commits need UTF8.`);
  return detail;
}

/** Asks each source and repository now, and adds what the jobs last found wrong with it. */
export async function examineInstallation(context: Context, signal: AbortSignal): Promise<Finding[]> {
  const sources = await context.db.source.findMany({ include: { repository: true }, orderBy: { id: "asc" } });
  const polled = sources.filter(({ kind }) => kind !== "upload");
  const fetched = uniqBy(
    sources.filter(({ repository }) => repository.nextFetchAt),
    ({ repositoryId, branch }) => `${repositoryId} ${branch}`,
  );
  return Promise.all([
    examine("database", () => database(context)),
    ...polled.map((source) =>
      examine(`source ${source.name}`, async () => {
        const { builders } = await adapterFor(source.kind).check(clientFor({ ...context, signal }, source));
        if (source.error) throw new Error(`It answers now, but its last sync failed: ${source.error}`);
        return `${builders} builders`;
      }),
    ),
    ...fetched.map(({ repository, branch }) =>
      examine(`repository ${repository.location}`, async () => {
        await checkLocation(repository.location, branch);
        if (repository.error) throw new Error(`It answers now, but its last fetch failed: ${repository.error}`);
        return `has the branch ${branch}`;
      }),
    ),
    ...(await listWebhooks(context.db)).map(({ name, hasUrl, error }) =>
      examine(`webhook ${name}`, () => {
        if (!hasUrl) throw new Error("It has no URL. Enter it again in Settings.");
        if (error) throw new Error(error);
        return "no delivery has failed";
      }),
    ),
  ]);
}
