import type pg from "pg";
import type { NewSource } from "@/lib/api/sources";
import { UserError } from "@/lib/errors";
import { checkLocation, type CheckedLocation } from "@/lib/git/location";
import { adapterFor, clientFor } from "./adapters";
import { SourceError } from "./source-error";

export interface Address {
  name: string;
  /** With no slash at its end. */
  url: string;
}

/** Where a source lives, from what someone typed or pasted. It asks nobody. */
export function addressOf({ kind, url: typed, name }: Pick<NewSource, "kind" | "url" | "name">): Address {
  const isLocal = /^(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/.test(typed);
  const page = URL.parse(typed.includes("://") ? typed : `${isLocal ? "http" : "https"}://${typed}`);
  if (!page || !/^https?:$/.test(page.protocol)) {
    throw new UserError("invalid", "The source's URL must be an http or https address.");
  }
  if (page.username || page.password) {
    throw new UserError(
      "invalid",
      "The URL must hold no credentials. Put user:password in a BOTSHERIFF_SOURCE_… environment variable, and name that.",
    );
  }
  const url = adapterFor(kind).rootOf(page).href.replace(/\/+$/, "");
  return { url, name: name ?? url.replace(/^https?:\/\//, "").slice(0, 100) };
}

export type CheckedSource = Address & CheckedLocation & { builders: number };

/** Asks the source and git whether they are what they are said to be. */
export async function checkNewSource(
  context: { pool: pg.Pool; signal: AbortSignal },
  source: NewSource,
): Promise<CheckedSource> {
  const address = addressOf(source);
  const repository = await checkLocation(source.repository, source.branch);
  const client = clientFor(context, { url: address.url, options: source, repository });
  const { builders } = await adapterFor(source.kind)
    .check(client)
    .catch((error: unknown) => {
      if (!(error instanceof SourceError)) throw error;
      const kind = source.kind === "buildbot" ? "a Buildbot master" : "a Jenkins server";
      throw new SourceError(`Cannot read ${address.url} as ${kind}: ${error.message}`, error);
    });
  return { ...address, ...repository, builders };
}
