import { z } from "zod";
import type { Http } from "../http";
import { unlessMissing } from "../source-error";
import type { JunitCase } from "../test-report";

export const MAX_FOLDER_DEPTH = 6;
const BUILDS_PER_PAGE = 50;

const itemSchema = z.object({
  name: z.string().optional(),
  /** Only jobs have this. */
  buildable: z.boolean().optional(),
  lastBuild: z.object({ number: z.number(), timestamp: z.number(), building: z.boolean() }).nullish(),
  /** Only the server and folders have this. */
  get jobs() {
    return z.array(itemSchema).optional();
  },
});
type Item = z.infer<typeof itemSchema>;

const rootSchema = itemSchema.refine(({ jobs, buildable }) => jobs !== undefined || buildable !== undefined, {
  path: ["jobs"],
  error: "there is neither a job nor a list of them",
});

export interface Job extends Pick<Item, "buildable" | "lastBuild"> {
  /** With its folders. */
  name: string;
  /** Below the source's URL, ending in a slash; empty if the source is this job. */
  path: string;
}

function itemTree(depth: number): string {
  return `name,buildable,lastBuild[number,timestamp,building]${depth ? `,jobs[${itemTree(depth - 1)}]` : ""}`;
}

function jobsIn({ name = "", jobs, buildable, lastBuild }: Item, names: string[]): Job[] {
  if (jobs) return jobs.flatMap((item) => jobsIn(item, [...names, item.name ?? ""]));
  if (lastBuild === undefined) return [];
  // The URLs that Jenkins gives are not used: behind a proxy they name another host.
  return [{ name: names.join("/") || name, path: jobPath(names), buildable, lastBuild }];
}

export const jobPath = (names: string[]): string => names.map((name) => `job/${encodeURIComponent(name)}/`).join("");

/** One request, however many folders there are. */
export async function listJobs(http: Http): Promise<Job[]> {
  return jobsIn(await http.json("api/json", rootSchema, { tree: itemTree(MAX_FOLDER_DEPTH) }), []);
}

/** Each plugin adds an action of its own, with only its fields. */
const actionSchema = z.object({
  lastBuiltRevision: z
    .object({ SHA1: z.string(), branch: z.array(z.object({ name: z.string().nullish() })).default([]) })
    .nullish(),
  remoteUrls: z.array(z.string()).default([]),
  failCount: z.number().optional(),
  causes: z.array(z.object({ userName: z.string().nullish() })).default([]),
  parameters: z.array(z.object({ name: z.string(), value: z.unknown().optional() })).default([]),
});

const buildSchema = z.object({
  number: z.number().int(),
  timestamp: z.number(),
  duration: z.number(),
  building: z.boolean(),
  /** Newer versions: still true while the steps after the build run, which can change its result. */
  inProgress: z.boolean().optional(),
  result: z.enum(["SUCCESS", "UNSTABLE", "FAILURE", "NOT_BUILT", "ABORTED"]).nullable(),
  builtOn: z.string().nullish(),
  actions: z.array(actionSchema.nullable().catch(null)).default([]),
});
export type RestBuild = z.infer<typeof buildSchema>;

const BUILD_TREE =
  "number,timestamp,duration,building,inProgress,result,builtOn," +
  "actions[lastBuiltRevision[SHA1,branch[name]],remoteUrls,failCount,causes[userName],parameters[name,value]]";

/** Newest first, down to `since`, and at least the newest. `builds` would stop at 100. */
export async function listBuilds(http: Http, { path }: Job, since: number): Promise<RestBuild[]> {
  const builds: RestBuild[] = [];
  for (let isMore = true; isMore;) {
    const tree = `allBuilds[${BUILD_TREE}]{${builds.length},${builds.length + BUILDS_PER_PAGE}}`;
    const page = await unlessMissing(
      http.json(`${path}api/json`, z.object({ allBuilds: z.array(buildSchema) }), { tree }),
    );
    builds.push(...(page?.allBuilds ?? []));
    isMore = page?.allBuilds.length === BUILDS_PER_PAGE && (builds.at(-1)?.timestamp ?? 0) > since;
  }
  return builds.filter(({ timestamp }, index) => index === 0 || timestamp >= since);
}

const caseSchema = z.object({
  className: z.string(),
  name: z.string(),
  status: z.string(),
  errorDetails: z.string().nullish(),
  errorStackTrace: z.string().nullish(),
});
const reportSchema = z.object({
  suites: z.array(z.object({ name: z.string().nullish(), cases: z.array(caseSchema) })).default([]),
});

/** A build that published no JUnit results has no report. */
export async function readTestReport(http: Http, buildPath: string): Promise<{ total: number; failed: JunitCase[] }> {
  const tree = "suites[name,cases[className,name,status,errorDetails,errorStackTrace]]";
  const { suites = [] } =
    (await unlessMissing(http.json(`${buildPath}testReport/api/json`, reportSchema, { tree }))) ?? {};
  const failed = suites.flatMap(({ name: suite, cases }) =>
    cases
      .filter(({ status }) => status === "FAILED" || status === "REGRESSION")
      .map(({ className, name, errorDetails, errorStackTrace }) => ({
        suite: suite ?? "",
        className,
        name,
        output: errorStackTrace || errorDetails || "",
      })),
  );
  return { total: suites.reduce((sum, { cases }) => sum + cases.length, 0), failed };
}
