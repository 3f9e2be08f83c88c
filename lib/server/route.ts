import type { z } from "zod";
import type { Endpoint } from "@/lib/api/endpoint";
import type { Context } from "@/lib/context";
import type { Access, Actor } from "./access/access";

export interface RouteContext extends Context {
  actor: Actor;
  access: Access;
  request: Request;
}

export interface Route {
  endpoint: Endpoint;
  handle: (input: never, context: RouteContext) => unknown;
  /** Its reply follows from its URL and the database alone, so one serves everyone who may ask. */
  shared?: boolean;
}

/** The input has passed its schema. So must the output, which drops every field that the schema does not name. */
export function route<Input extends z.ZodObject, Output extends z.ZodType>(
  endpoint: Endpoint<Input, Output>,
  handle: (input: z.output<Input>, context: RouteContext) => z.input<Output> | Promise<z.input<Output>>,
): Route {
  return { endpoint, handle };
}

/** A read that is given nothing but the database, and so cannot tell who asks. */
export function sharedRoute<Input extends z.ZodObject, Output extends z.ZodType>(
  endpoint: Endpoint<Input, Output>,
  read: (input: z.output<Input>, context: Pick<Context, "db">) => Promise<z.input<Output>>,
): Route {
  return { endpoint, handle: read, shared: true };
}
