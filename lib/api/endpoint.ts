import { z } from "zod";
import { ERROR_STATUS, type ErrorCode } from "@/lib/errors";

export const API_PREFIX = "/api/v1";

/** Each role may do what those before it may. */
export const ROLES = ["reader", "triager", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const includesRole = (held: Role, needed: Role): boolean => ROLES.indexOf(held) >= ROLES.indexOf(needed);

/** One route, as the server, the pages, the CLI and the OpenAPI description all see it. */
export interface Endpoint<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below /api/v1, with parameters as `:name`. */
  path: string;
  summary: string;
  /** The least role that may call it. */
  role: Role | "anyone";
  /** Path parameters by name. The rest is the JSON body, or the query where `inputIsQuery`. */
  input: Input;
  output: Output;
  /** The request body is bytes of this media type, which the handler reads from the request. */
  consumes?: string;
  /** The handler returns a Response of this media type; `output` is then `rawResponse`. */
  produces?: string;
  /** The largest request body, if not `DEFAULT_BODY_BYTES`. */
  maxBodyBytes?: number;
}

export const DEFAULT_BODY_BYTES = 1024 * 1024;

export function endpoint<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Endpoint<Input, Output>,
): Endpoint<Input, Output> {
  return definition;
}

export function inputIsQuery({ method, consumes }: Endpoint): boolean {
  return method === "GET" || method === "DELETE" || consumes !== undefined;
}

export function pathParameters({ path }: Endpoint): string[] {
  return path.match(/(?<=:)\w+/g) ?? [];
}

export const errorSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]), message: z.string() }),
});
