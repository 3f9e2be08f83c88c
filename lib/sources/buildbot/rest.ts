import { z } from "zod";
import type { BuildResult } from "@/lib/api/builds";
import type { Http, Query } from "../http";

/** By Buildbot's result code. */
const RESULTS = ["success", "warnings", "failure", "skipped", "exception", "retry", "cancelled"] as const;

const count = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const seconds = z.number().min(0).max(1e11);
const result = z
  .number()
  .nullable()
  .transform((code): BuildResult | null => (code === null ? null : (RESULTS[code] ?? "exception")));
const words = z.string().catch("");

export const dateOf = (unixSeconds: number): Date => new Date(unixSeconds * 1000);

const builderSchema = z.object({
  builderid: count,
  name: z.string(),
  tags: z.array(z.string()).catch([]),
  masterids: z.array(z.number()),
});

const workerSchema = z.object({
  name: z.string(),
  connected_to: z.array(z.unknown()),
  configured_on: z.array(z.object({ builderid: z.number() })),
  paused: z.boolean().catch(false),
  workerinfo: z.object({ host: words }).catch({ host: "" }),
});

const buildSchema = z.object({
  buildid: count,
  builderid: count,
  number: count,
  started_at: seconds,
  complete_at: seconds.nullable(),
  results: result,
  state_string: words,
  /** Each is a value and where it came from. */
  properties: z.record(z.string(), z.array(z.unknown()).catch([])).catch({}),
});

const stepSchema = z.object({
  stepid: z.number(),
  number: count,
  name: z.string(),
  results: result,
  state_string: words,
  started_at: seconds.nullable(),
  complete_at: seconds.nullable(),
});

const logSchema = z.object({ logid: z.number(), name: z.string(), type: z.string(), num_lines: z.number() });

const changeSchema = z.object({
  changeid: count,
  revision: words,
  branch: words,
  author: words,
  comments: words,
  files: z.array(z.string()).catch([]),
  when_timestamp: seconds.catch(0),
});

export type RestWorker = z.infer<typeof workerSchema>;
export type RestBuild = z.infer<typeof buildSchema>;
export type RestStep = z.infer<typeof stepSchema>;
export type RestLog = z.infer<typeof logSchema>;
export type RestChange = z.infer<typeof changeSchema>;

/** Every reply, even for one item, is an array under the plural name. */
function collection<Item extends z.ZodType>(plural: string, item: Item) {
  const reply = z.object({ [plural]: z.array(item) });
  return async (http: Http, path = plural, query?: Query): Promise<z.output<Item>[]> =>
    (await http.json(`api/v2/${path}`, reply, query))[plural] ?? [];
}

export const getBuilders = collection("builders", builderSchema);
export const getWorkers = collection("workers", workerSchema);
export const getChanges = collection("changes", changeSchema);
export const getSteps = collection("steps", stepSchema);
export const getLogs = collection("logs", logSchema);
export const getLogChunks = collection("logchunks", z.object({ content: z.string() }));
export const getBuildIds = collection("builds", z.looseObject({ buildid: count }));

/** `ids` counts every build in the reply, so that a malformed one is left out without ending the paging. */
export async function getBuilds(
  http: Http,
  path: string,
  query?: Query,
): Promise<{ ids: number[]; builds: RestBuild[] }> {
  const items = await getBuildIds(http, path, query);
  return {
    ids: items.map(({ buildid }) => buildid),
    builds: items.flatMap((item) => buildSchema.safeParse(item).data ?? []),
  };
}
