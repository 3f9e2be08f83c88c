import { z } from "zod";
import { readEnvironment } from "@/lib/config";
import { UserError } from "@/lib/errors";
import type { Http } from "@/lib/sources/http";
import { SourceError } from "@/lib/sources/source-error";

/** The master refused, so nothing was forced, and asking again would not help. */
export class ForceRefusal extends UserError {
  constructor(message: string) {
    super("upstream", message);
  }
}

export const CREDENTIALS_HINT = "BOTSHERIFF_FORCE_USER and BOTSHERIFF_FORCE_PASSWORD, or BOTSHERIFF_FORCE_COOKIE";

const credentialsSchema = z.object({
  BOTSHERIFF_FORCE_USER: z.string().optional(),
  BOTSHERIFF_FORCE_PASSWORD: z.string().optional(),
  BOTSHERIFF_FORCE_COOKIE: z
    .string()
    .regex(/^\w+=[\x20-\x7e]+$/, "must be NAME=VALUE")
    .optional(),
});

/** A master with GitHub sign-in has no login for programs, so it takes the cookie of someone's session. */
function credentials(): { cookie: string } | { authorization: string } | undefined {
  const given = readEnvironment(credentialsSchema);
  const { BOTSHERIFF_FORCE_USER: user, BOTSHERIFF_FORCE_PASSWORD: password, BOTSHERIFF_FORCE_COOKIE: cookie } = given;
  if (user && password) return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
  return cookie ? { cookie } : undefined;
}

export const hasCredentials = (): boolean => credentials() !== undefined;

/** The control API ignores a password: it takes the cookie that /auth/login gives for one. */
async function signIn(http: Http): Promise<string> {
  const given = credentials();
  if (!given) throw new ForceRefusal(`The server has no credentials for the master: set ${CREDENTIALS_HINT}.`);
  if ("cookie" in given) return given.cookie;
  const { status, headers } = await http.send("auth/login", { method: "get", headers: given });
  if (status === 429 || status >= 500)
    throw new SourceError(`The master answered ${status} to signing in.`, { status });
  if (status >= 400) throw new ForceRefusal(`The master did not accept the credentials: it answered ${status}.`);
  // A cookie replaces an earlier one of its name.
  const pairs = headers.getSetCookie().map((cookie) => cookie.split(";")[0] ?? "");
  return [...new Map(pairs.map((pair) => [pair.split("=")[0], pair])).values()].join("; ");
}

const fieldSchema = z.object({
  name: z.string(),
  fullName: z.string().nullish(),
  type: z.string(),
  default: z.unknown(),
  choices: z.array(z.unknown()).nullish(),
  get fields() {
    return z.array(fieldSchema).nullish();
  },
});
const schedulersSchema = z.object({
  forceschedulers: z.array(
    z.object({ name: z.string(), builder_names: z.array(z.string()), all_fields: z.array(fieldSchema) }),
  ),
});
const replySchema = z.union([
  z.object({ result: z.tuple([z.number(), z.record(z.string(), z.number())]) }),
  z.object({ error: z.object({ message: z.unknown() }) }),
]);

type Field = z.infer<typeof fieldSchema>;

export interface ForceOrder {
  builder: { name: string; externalId: string };
  scheduler: string | undefined;
  revision: string;
  branch: string;
  reason: string;
}

const flattened = (fields: Field[]): Field[] =>
  fields.flatMap((field) => (field.fields ? flattened(field.fields) : [field]));

/** LLVM's form allows only a few reasons. */
function reasonFor({ choices, default: usual }: Field, wanted: string): unknown {
  return choices?.length
    ? (choices.find((choice) => /blame|bisect/i.test(String(choice))) ?? (usual || choices[0]))
    : wanted;
}

/** Fills in the scheduler's form as a browser would, starting from its defaults. */
function filledIn(form: Field[], { revision, branch, reason }: ForceOrder): Record<string, unknown> {
  const fields = flattened(form).filter(({ type }) => type !== "fixed");
  if (fields.filter(({ name }) => name === "revision").length !== 1) {
    throw new ForceRefusal("The force scheduler's form must ask for exactly one revision.");
  }
  const valueOf = (field: Field): unknown =>
    new Map([
      ["revision", revision],
      ["branch", branch],
      ["reason", reasonFor(field, reason)],
    ]).get(field.name) ?? field.default;
  return Object.fromEntries(
    fields.flatMap((field) => (valueOf(field) ? [[field.fullName ?? field.name, valueOf(field)]] : [])),
  );
}

/**
 * Does all that is safe to repeat, and gives the one call that is not. That call gives the build request's id. If it
 * throws anything but a ForceRefusal, the master may have taken the request.
 */
export async function prepareForce(http: Http, order: ForceOrder): Promise<() => Promise<number>> {
  const { builder, scheduler: wanted } = order;
  const { forceschedulers } = await http.json("api/v2/forceschedulers", schedulersSchema);
  const scheduler = forceschedulers.find(
    ({ name, builder_names }) => builder_names.includes(builder.name) && name === (wanted ?? name),
  );
  if (!scheduler)
    throw new ForceRefusal(`The master has no force scheduler ${wanted ? `"${wanted}" ` : ""}for ${builder.name}.`);
  // The name picks the builder even if the master's ids have changed; its access rules read the id.
  const params = {
    ...filledIn(scheduler.all_fields, order),
    builderid: builder.externalId,
    builderNames: [builder.name],
  };
  const cookie = await signIn(http);

  return async () => {
    const response = await http.send(`api/v2/forceschedulers/${encodeURIComponent(scheduler.name)}`, {
      method: "post",
      headers: { cookie },
      json: { jsonrpc: "2.0", id: 1, method: "force", params },
    });
    const { status } = response;
    const reply = replySchema.safeParse(await response.json().catch(() => null)).data;
    const [requestId] = reply && "result" in reply ? Object.values(reply.result[1]) : [];
    if (requestId !== undefined) return requestId;
    const message = reply && "error" in reply ? `: ${JSON.stringify(reply.error.message).slice(0, 300)}` : "";
    const words = `The master answered ${status} to forcing a build${message}.`;
    throw status >= 300 && status < 500 && status !== 429
      ? new ForceRefusal(words)
      : new SourceError(words, { status });
  };
}
