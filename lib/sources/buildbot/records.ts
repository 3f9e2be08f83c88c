import { z } from "zod";
import type { BuilderRecord, BuildRecord, ChangeRecord, SourceClient } from "../adapter";
import type { BuildFacts } from "../build-facts";
import { redact } from "../redact";
import type { KnownBuilder } from "./cursor";
import { dateOf, type RestBuild, type RestChange, type RestWorker } from "./rest";

const CLEAN_FLAGS = ["clean", "clean_obj", "clobber"];

/** Listed with each build: `builders/B/builds/N/properties` gives another build's before Buildbot 4.1. */
export const PROPERTIES = [
  ...["revision", "got_revision", "branch", "repository", "scheduler", "reason", "owner", "workername", "builddir"],
  ...CLEAN_FLAGS,
];

const HASH = /^[\da-f]{6,64}$/i;
const byCodebase = z.record(z.string(), z.string());

function textOf({ properties }: RestBuild, name: string): string | undefined {
  const value = properties[name]?.[0];
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}

const branchOf = (name: string | undefined): string | undefined => name?.replace(/^refs\/heads\//, "") || undefined;

/** What was checked out, the project's own codebase first. */
function checkouts(build: RestBuild, repository: string): string[] {
  const value = build.properties.got_revision?.[0];
  const revisions = typeof value === "string" ? { "": value } : (byCodebase.safeParse(value).data ?? {});
  const own = /([^/:\\]+?)(?:\.git)?[/\\]?$/.exec(repository)?.[1] ?? "";
  const codebases = [...new Set([own, "", ...Object.keys(revisions).sort()])];
  return codebases.flatMap((codebase) => revisions[codebase] || []);
}

/** Each checkout overwrites `got_revision`, so it counts only where no commit was asked for. */
function revisionOf(requested: string | undefined, checkedOut: string[]): string | null {
  // "good:bad" makes a sanitizer bot bisect, so the build is of no one commit.
  if (requested?.includes(":")) return null;
  if (requested && HASH.test(requested)) {
    const prefix = requested.toLowerCase();
    return checkedOut.find((revision) => revision.startsWith(prefix)) ?? prefix;
  }
  return checkedOut[0] && HASH.test(checkedOut[0]) ? checkedOut[0] : null;
}

function factsOf(build: RestBuild, otherRevisions: string[]): BuildFacts {
  const isSet = (flag: string): boolean => /^(?:true|1|yes|on)$/i.test(String(build.properties[flag]?.[0]));
  const facts = {
    scheduler: textOf(build, "scheduler"),
    reason: textOf(build, "reason"),
    builddir: textOf(build, "builddir"),
    repository: textOf(build, "repository"),
    clean: CLEAN_FLAGS.some(isSet) ? "true" : undefined,
    otherRevisions: otherRevisions.join(" "),
  };
  return Object.fromEntries(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, redact(value)]] : [])));
}

export function buildRecord({ url, repository }: SourceClient, builder: string, build: RestBuild): BuildRecord {
  const checkedOut = checkouts(build, repository);
  const revision = revisionOf(textOf(build, "revision"), checkedOut);
  const others = checkedOut.filter((each) => each !== revision);
  return {
    builder,
    number: build.number,
    startedAt: dateOf(build.started_at),
    finishedAt: build.complete_at === null ? null : dateOf(build.complete_at),
    result: build.complete_at === null ? null : (build.results ?? "cancelled"),
    revision,
    branch: branchOf(textOf(build, "branch")),
    externalId: String(build.buildid),
    url: `${url}#/builders/${build.builderid}/builds/${build.number}`,
    worker: textOf(build, "workername"),
    forced: Object.values(build.properties).some(([, origin]) => origin === "Force Build Form"),
    summary: redact(build.state_string),
    facts: factsOf(build, others),
  };
}

export function builderRecords(builders: KnownBuilder[], workers: RestWorker[]): BuilderRecord[] {
  return builders.map(({ id, ...builder }) => {
    const own = workers
      .filter(({ configured_on }) => configured_on.some(({ builderid }) => builderid === id))
      .map(({ name, connected_to, paused, workerinfo }) => ({
        name,
        connected: connected_to.length > 0,
        paused,
        host: redact(workerinfo.host.trim()).slice(0, 1000) || null,
      }))
      .sort((a, b) => a.name.localeCompare(b.name));
    return { ...builder, externalId: String(id), workers: own, online: own.some(({ connected }) => connected) };
  });
}

export function changeRecords(changes: RestChange[], firstSequence: number): ChangeRecord[] {
  return changes
    .filter(({ revision }) => HASH.test(revision))
    .map((change) => ({
      revision: change.revision.toLowerCase(),
      branch: branchOf(change.branch),
      sequence: firstSequence + change.changeid,
      author: change.author,
      message: change.comments,
      files: change.files,
      time: dateOf(change.when_timestamp),
    }));
}
