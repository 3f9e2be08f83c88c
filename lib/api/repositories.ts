import { z } from "zod";
import { endpoint } from "./endpoint";
import { byId, noInput, pageOf, text, timestamp } from "./fields";

export const repositorySchema = z.object({
  id: z.number(),
  location: z.string(),
  kind: z.enum(["mirror", "checkout", "none"]),
  webUrl: z.string().nullable(),
  /** `owner/name`, where filings go. */
  github: z.string().nullable(),
  state: z.enum(["waiting", "fetching", "ready", "failing", "none"]),
  /** Such as "Receiving objects: 41% (61234/149351), 88.10 MiB". */
  progress: z.string().nullable(),
  error: z.string().nullable(),
  fetchedAt: timestamp.nullable(),
  nextFetchAt: timestamp.nullable(),
  branches: z.array(
    z.object({
      id: z.number(),
      name: z.string(),
      ordering: z.enum(["changes", "git"]),
      tip: z.string().nullable(),
      commitCount: z.number(),
      /** Builds whose revision the branch does not hold, counted up to 1,000. */
      missingBuilds: z.number(),
    }),
  ),
});

export const listRepositories = endpoint({
  method: "GET",
  path: "/repositories",
  summary: "Repositories, their health and the progress of their fetch",
  role: "reader",
  input: noInput,
  output: pageOf(repositorySchema),
});

export const updateRepository = endpoint({
  method: "PATCH",
  path: "/repositories/:id",
  summary: "Change where a repository is fetched from, browsed or filed against",
  role: "admin",
  input: byId.extend({
    location: text(2000).optional(),
    webUrl: z
      .url({ protocol: /^https?$/ })
      .max(2000)
      .nullable()
      .optional(),
    github: z
      .string()
      .regex(/^[\w-]+\/(?!\.+$)[\w.-]+$/, "must be owner/name")
      .nullable()
      .optional(),
  }),
  output: repositorySchema,
});

export const fetchRepository = endpoint({
  method: "POST",
  path: "/repositories/:id/fetch",
  summary: "Fetch a repository now",
  role: "triager",
  input: byId,
  output: repositorySchema,
});

export type RepositoryHealth = z.output<typeof repositorySchema>;
