import { projectConfigSchema } from "@/lib/parse/patterns-schema";
import { endpoint } from "./endpoint";
import { noInput } from "./fields";

export const getPatterns = endpoint({
  method: "GET",
  path: "/patterns",
  summary: "The project's own log patterns",
  role: "reader",
  input: noInput,
  output: projectConfigSchema,
});

export const setPatterns = endpoint({
  method: "PUT",
  path: "/patterns",
  summary: "Replace the project's log patterns. Stored logs are parsed again in the background",
  role: "admin",
  input: projectConfigSchema,
  output: projectConfigSchema,
});
