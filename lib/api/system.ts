import { z } from "zod";
import { endpoint } from "./endpoint";
import { noInput, rawResponse } from "./fields";

export const getWork = endpoint({
  method: "GET",
  path: "/work",
  summary: "Background work that is waiting or running",
  role: "reader",
  input: noInput,
  output: z.object({ items: z.array(z.object({ job: z.string(), keys: z.array(z.number()) })) }),
});

export const getMetrics = endpoint({
  method: "GET",
  path: "/metrics",
  summary: "Metrics for Prometheus",
  role: "reader",
  input: noInput,
  output: rawResponse,
  produces: "text/plain",
});

export const getExport = endpoint({
  method: "GET",
  path: "/export",
  summary: "Everything stored but credentials, as `botsheriff import` reads it",
  role: "admin",
  input: noInput,
  output: rawResponse,
  produces: "application/gzip",
});

const findingSchema = z.object({ subject: z.string(), ok: z.boolean(), detail: z.string() });
export type Finding = z.infer<typeof findingSchema>;

export const runCheckup = endpoint({
  method: "POST",
  path: "/checkups",
  summary: "Check the database, and ask each source and repository whether it answers",
  role: "admin",
  input: noInput,
  output: z.object({ items: z.array(findingSchema) }),
});

export const getOpenApi = endpoint({
  method: "GET",
  path: "/openapi.json",
  summary: "This API's OpenAPI description",
  role: "anyone",
  input: noInput,
  output: rawResponse,
  produces: "application/json",
});
