import { Hono, type HonoRequest } from "hono";
import { allRoutes } from "@/app/api/v1";
import { API_PREFIX, includesRole, inputIsQuery, type Endpoint } from "@/lib/api/endpoint";
import type { Context } from "@/lib/context";
import { UserError } from "@/lib/errors";
import { ANONYMOUS, onePersonAccess, type Access, type Actor } from "./access/access";
import { withBodyLimit } from "./body-limit";
import { timeRequest } from "./metrics";
import { answerError, refusal } from "./refusal";
import { shareReplies } from "./shared-replies";

async function authorize({ role }: Endpoint, access: Access, request: Request): Promise<Actor> {
  if (role === "anyone") return ANONYMOUS;
  const actor = await access.identify(request);
  if (actor && includesRole(actor.role, role)) return actor;
  if (!actor || actor === ANONYMOUS) {
    throw new UserError("unauthenticated", "Sign in, or send an API token (BOTSHERIFF_TOKEN for the CLI).");
  }
  throw new UserError("forbidden", `This needs the ${role} role, and ${actor.name} is a ${actor.role}.`);
}

async function readJson(request: HonoRequest): Promise<object> {
  const text = await request.text();
  try {
    const body: unknown = JSON.parse(text || "{}");
    if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  } catch {
    // Refused below, like any other body that is not an object.
  }
  throw new UserError("invalid", "The request body must be a JSON object.");
}

async function readInput(endpoint: Endpoint, request: HonoRequest): Promise<unknown> {
  const fields = inputIsQuery(endpoint) ? request.query() : await readJson(request);
  const { data, error } = endpoint.input.safeParse({ ...fields, ...request.param() });
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message));
  throw new UserError("invalid", problems.join("; "));
}

export function createApiApp(context: Context, access: Access = onePersonAccess): Hono {
  const app = new Hono();
  const share = shareReplies(context.pool);
  for (const { endpoint, handle, shared } of allRoutes) {
    app.on(endpoint.method, API_PREFIX + endpoint.path, timeRequest(endpoint), async (c) => {
      const actor = await authorize(endpoint, access, c.req.raw);
      if (endpoint.method !== "GET") c.req.raw = withBodyLimit(c.req.raw, endpoint.maxBodyBytes);
      const input = await readInput(endpoint, c.req);
      const answer = async (): Promise<unknown> =>
        endpoint.output.parse(await handle(input as never, { ...context, actor, access, request: c.req.raw }));
      if (shared) return share(c.req.raw, answer);
      const output = await answer();
      return output instanceof Response ? output : Response.json(output);
    });
  }
  app.all(`${API_PREFIX}/*`, ({ req }) =>
    refusal(new UserError("not-found", `There is no ${req.method} ${req.path}. See ${API_PREFIX}/openapi.json.`)),
  );
  app.onError((error, { req }) => answerError(context, error, req));
  return app;
}
