import type { BuildResult } from "@/lib/api/builds";
import type { BuildRecord, SourceClient } from "../adapter";
import type { Job, RestBuild } from "./rest";

const HASH = /^[\da-f]{40,64}$/;
/** Jobs that take a compiler from an earlier job are told its commit in a parameter. */
const REVISION_PARAMETER = /^GIT_(?:SHA|COMMIT)$/;
const PIPELINE_SCRIPTS = /zorg|jenkins|pipeline/;

const repositoryName = (location: string): string =>
  location
    .replace(/(?:\.git)?[/\\]?$/, "")
    .split(/[/:\\]/)
    .at(-1)
    ?.toLowerCase() ?? "";

function resultOf({ building, inProgress, result, actions }: RestBuild): BuildResult | null {
  if (building || inProgress || !result) return null;
  // Failing tests make a build unstable, and so do warnings.
  if (result === "UNSTABLE") return actions.some((action) => action?.failCount === 0) ? "warnings" : "failure";
  return ({ SUCCESS: "success", FAILURE: "failure", NOT_BUILT: "skipped", ABORTED: "cancelled" } as const)[result];
}

/** A pipeline checks out its own scripts too, so the project's checkout is told by its repository's name. */
function checkoutOf({ actions }: RestBuild, repository: string): Pick<BuildRecord, "revision" | "branch" | "facts"> {
  const checkouts = actions.flatMap((action) =>
    action?.lastBuiltRevision ? { ...action.lastBuiltRevision, names: action.remoteUrls.map(repositoryName) } : [],
  );
  const parameter = actions
    .flatMap((action) => action?.parameters ?? [])
    .find(({ name, value }) => REVISION_PARAMETER.test(name) && HASH.test(String(value)));
  const named = checkouts.findLast(({ names }) => names.includes(repositoryName(repository)));
  const own = named ?? (parameter ? undefined : checkouts.find(({ names }) => !PIPELINE_SCRIPTS.test(names.join())));
  const revision = own?.SHA1 ?? (parameter ? String(parameter.value) : null);
  const others = [...new Set(checkouts.map(({ SHA1 }) => SHA1))].filter((sha) => sha !== revision);
  const branch = own?.branch[0]?.name?.replace(/^(?:refs\/heads\/|(?:refs\/)?remotes\/[^/]+\/|origin\d*\/)/, "");
  return {
    revision,
    branch: branch && !/^(?:detached|HEAD|[\da-f]{40,64})$/.test(branch) ? branch : undefined,
    facts: others.length ? { otherRevisions: others.join(" ") } : {},
  };
}

export function buildRecord({ url, repository }: SourceClient, job: Job, build: RestBuild): BuildRecord {
  const result = resultOf(build);
  const path = `${job.path}${build.number}/`;
  return {
    builder: job.name,
    number: build.number,
    startedAt: new Date(build.timestamp),
    finishedAt: result && new Date(build.timestamp + build.duration),
    result,
    externalId: path,
    url: url + path,
    worker: build.builtOn || undefined,
    forced: build.actions.some((action) => action?.causes.some(({ userName }) => userName)),
    summary: result ? (build.result?.toLowerCase().replace("_", " ") ?? "") : "building",
    ...checkoutOf(build, repository),
  };
}
