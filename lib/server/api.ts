import { userInfo } from "node:os";
import { Hono, type HonoRequest } from "hono";
import { bodyLimit } from "hono/body-limit";
import { allRoutes } from "@/app/api/v1";
import { API_PREFIX, DEFAULT_BODY_BYTES, inputIsQuery, ROLES, type Endpoint } from "@/lib/api/endpoint";
import type { Context } from "@/lib/context";
import { ERROR_STATUS, UserError } from "@/lib/errors";
import type { Actor } from "./route";

/** Null is someone who has not signed in. */
export type Identify = (request: Request) => Promise<Actor | null>;

/** Without sign-in, whoever can reach the server is its owner. */
export const identifyOwner: Identify = () => Promise.resolve({ name: userInfo().username, role: "admin" });

const STRANGER: Actor = { name: "anonymous", role: "reader" };

export function refusal({ code, message }: UserError): Response {
  return Response.json({ error: { code, message } }, { status: ERROR_STATUS[code] });
}

function authorize({ role }: Endpoint, actor: Actor | null): Actor {
  if (role === "anyone") return actor ?? STRANGER;
  if (!actor) throw new UserError("unauthenticated", "Sign in, or send an API token.");
  if (ROLES.indexOf(actor.role) < ROLES.indexOf(role)) {
    throw new UserError("forbidden", `This needs the ${role} role, and ${actor.name} is a ${actor.role}.`);
  }
  return actor;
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

export function createApiApp(context: Context, identify: Identify = identifyOwner): Hono {
  const app = new Hono();
  for (const { endpoint, handle } of allRoutes) {
    const maxSize = endpoint.maxBodyBytes ?? DEFAULT_BODY_BYTES;
    const tooLarge = new UserError("too-large", `The request body is over the limit of ${maxSize / 2 ** 20} MiB.`);
    const limitBody = bodyLimit({ maxSize, onError: () => refusal(tooLarge) });
    app.on(endpoint.method, API_PREFIX + endpoint.path, async (c) => {
      const actor = authorize(endpoint, await identify(c.req.raw));
      const refused = await limitBody(c, () => Promise.resolve());
      if (refused) return refused;
      const input = await readInput(endpoint, c.req);
      const output = endpoint.output.parse(await handle(input as never, { ...context, actor, request: c.req.raw }));
      return output instanceof Response ? output : Response.json(output);
    });
  }
  app.all(`${API_PREFIX}/*`, ({ req }) =>
    refusal(new UserError("not-found", `There is no ${req.method} ${req.path}. See ${API_PREFIX}/openapi.json.`)),
  );
  app.onError((err, { req }) => {
    if (err instanceof UserError) return refusal(err);
    context.log.error({ err, method: req.method, path: req.path }, "a request failed");
    return refusal(new UserError("internal", "The server failed; its log has the cause."));
  });
  return app;
}
