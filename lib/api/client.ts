import type { z } from "zod";
import { UserError } from "@/lib/errors";
import { API_PREFIX, errorSchema, inputIsQuery, pathParameters, type Endpoint } from "./endpoint";

export type InputOf<E extends Endpoint> = z.input<E["input"]>;
export type OutputOf<E extends Endpoint> = z.output<E["output"]>;

export type Api = <E extends Endpoint>(
  endpoint: E,
  input: InputOf<E>,
  options?: { signal?: AbortSignal; body?: BodyInit },
) => Promise<OutputOf<E>>;

export type Send = (url: string, init: RequestInit) => Promise<Response>;

function fieldsOutsidePath(endpoint: Endpoint, input: Record<string, unknown>): [string, unknown][] {
  const inPath = pathParameters(endpoint);
  return Object.entries(input).filter(([name, value]) => !inPath.includes(name) && value !== undefined);
}

/** From the server's root; also for links and downloads. */
export function urlOf<E extends Endpoint>(endpoint: E, input: InputOf<E>): string {
  const fields: Record<string, unknown> = input;
  const path = endpoint.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(String(fields[name])));
  const inQuery = inputIsQuery(endpoint) ? fieldsOutsidePath(endpoint, fields) : [];
  const query = new URLSearchParams(inQuery.map(([name, value]) => [name, String(value)])).toString();
  return `${API_PREFIX}${path}${query && "?"}${query}`;
}

async function refusalIn(response: Response): Promise<UserError> {
  const { data } = errorSchema.safeParse(await response.json().catch(() => null));
  return data
    ? new UserError(data.error.code, data.error.message)
    : new UserError("unavailable", `The server answered ${response.status}, and not as botsheriff does.`);
}

export function createApi(send: Send): Api {
  return async (endpoint, input, { signal, body } = {}) => {
    const isJson = !inputIsQuery(endpoint);
    const contentType = isJson ? "application/json" : endpoint.consumes;
    const response = await send(urlOf(endpoint, input), {
      method: endpoint.method,
      headers: contentType ? { "content-type": contentType } : {},
      body: isJson ? JSON.stringify(Object.fromEntries(fieldsOutsidePath(endpoint, input))) : body,
      signal,
    });
    if (!response.ok) throw await refusalIn(response);
    return endpoint.output.parse(endpoint.produces ? response : await response.json()) as OutputOf<typeof endpoint>;
  };
}
