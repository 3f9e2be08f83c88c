import { omit, pick } from "es-toolkit";
import { z } from "zod";
import { API_PREFIX, errorSchema, inputIsQuery, pathParameters, type Endpoint } from "./endpoint";

function jsonSchema(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  return omit(z.toJSONSchema(schema, { io, unrepresentable: "any" }), ["$schema"]);
}

function describeOperation(endpoint: Endpoint): object {
  const inPath = pathParameters(endpoint);
  const { properties = {}, required = [] } = jsonSchema(endpoint.input, "input");
  const parameters = inputIsQuery(endpoint) ? properties : pick(properties, inPath);
  const body = {
    type: "object",
    properties: omit(properties, inPath),
    required: required.filter((name) => !inPath.includes(name)),
  };
  const sent = endpoint.consumes ? { [endpoint.consumes]: {} } : { "application/json": { schema: body } };
  const answered = endpoint.produces
    ? { [endpoint.produces]: {} }
    : { "application/json": { schema: jsonSchema(endpoint.output, "output") } };
  return {
    summary: endpoint.summary,
    description: `Role: ${endpoint.role}.`,
    tags: [endpoint.path.split("/")[1]],
    parameters: Object.entries(parameters).map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? "path" : "query",
      required: required.includes(name),
      schema,
    })),
    ...((endpoint.consumes ?? !inputIsQuery(endpoint)) && { requestBody: { required: true, content: sent } }),
    responses: { 200: { description: "Done", content: answered }, default: { $ref: "#/components/responses/Error" } },
  };
}

export function describeApi(endpoints: Endpoint[], version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    const operations = (paths[endpoint.path.replace(/:(\w+)/g, "{$1}")] ??= {});
    operations[endpoint.method.toLowerCase()] = describeOperation(endpoint);
  }
  const refusal = { "application/json": { schema: jsonSchema(errorSchema, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "botsheriff", version },
    servers: [{ url: API_PREFIX }],
    security: [{ token: [] }, {}],
    paths,
    components: {
      responses: { Error: { description: "Refused or failed", content: refusal } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
