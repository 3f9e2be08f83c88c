import type pg from "pg";
import { sourceOptionsSchema, type Source } from "@/lib/api/sources";
import { UserError } from "@/lib/errors";
import type { SourceAdapter, SourceClient } from "./adapter";
import { buildbotAdapter } from "./buildbot";
import { createHttp } from "./http";
import { jenkinsAdapter } from "./jenkins";

/** The kinds that are polled. Uploads come by themselves. */
export const ADAPTERS: Partial<Record<Source["kind"], SourceAdapter>> = {
  buildbot: buildbotAdapter,
  jenkins: jenkinsAdapter,
};

export function adapterFor(kind: Source["kind"]): SourceAdapter {
  const adapter = ADAPTERS[kind];
  if (!adapter) throw new UserError("invalid", `A source of the kind "${kind}" is not polled.`);
  return adapter;
}

export function clientFor(
  context: { pool: pg.Pool; signal: AbortSignal },
  source: { url: string | null; options: unknown; repository: { location: string } },
): SourceClient {
  const url = `${source.url}/`;
  const options = sourceOptionsSchema.parse(source.options);
  return { url, options, repository: source.repository.location, http: createHttp(context, { url, ...options }) };
}
