import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { z } from "zod";
import type { Row } from "@/lib/demo/recording";

export const LOGIN = { user: "sheriff", password: "correct horse", cookie: "TWISTED_SESSION=signed-in" };

const field = (name: string, type: string, more: object = {}) => ({ name, fullName: name, type, default: "", ...more });
const REASONS = ["Build a particular revision", "Force clean build", "Narrow down blamelist"];

/** Shaped as LLVM's: a fixed repository, and a reason from a list. */
const FORM = [
  field("", "nested", {
    fields: [field("username", "username"), field("reason", "list", { choices: REASONS, default: REASONS[0] })],
  }),
  field("", "nested", {
    fields: [field("branch", "text"), field("repository", "fixed", { default: "x" }), field("revision", "text")],
  }),
  field("clean", "bool", { default: false }),
];

const callSchema = z.object({ params: z.looseObject({ revision: z.string(), reason: z.enum(REASONS) }) });

export interface ForcedRequest {
  params: z.infer<typeof callSchema>["params"];
  /** Null until the request is complete. */
  builds: Row[] | null;
}

export interface ForceableMaster {
  url: string;
  /** A request's id is its index plus one. */
  requests: ForcedRequest[];
  /** A proxy answers the next call with an error, before or after the master has it. */
  lose: "request" | "answer" | null;
  close: () => void;
}

/** Adds Buildbot's login, force scheduler and build requests to a master that can only be read. */
export async function startForceable(readable: string, builders: string[]): Promise<ForceableMaster> {
  const rows = () =>
    master.requests.map(({ builds }, index) => ({
      buildrequestid: index + 1,
      buildsetid: index + 1,
      complete: builds !== null,
    }));
  const requestOf = (id: string) => master.requests[Number(id) - 1];
  const app = new Hono()
    .get("/auth/login", (c) => {
      if (c.req.header("authorization") !== `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`)
        return c.text("Unauthorized", 401);
      c.header("set-cookie", `${LOGIN.cookie}; Path=/`);
      return c.redirect("/#/");
    })
    .get("/api/v2/forceschedulers", (c) =>
      c.json({ forceschedulers: [{ name: "force", builder_names: builders, all_fields: FORM }] }),
    )
    .post("/api/v2/forceschedulers/force", async (c) => {
      const { lose } = master;
      master.lose = null;
      if (c.req.header("cookie") !== LOGIN.cookie)
        return c.json({ error: { message: "you need to have role 'sheriffs'" } }, 403);
      const { data } = callSchema.safeParse(await c.req.json());
      if (!data) return c.json({ error: { message: { reason: "does not belong to list of available choices" } } }, 400);
      if (lose !== "request") master.requests.push({ params: data.params, builds: null });
      return lose
        ? c.html("<h1>Bad Gateway</h1>", 502)
        : c.json({ result: [master.requests.length, { 1: master.requests.length }] });
    })
    .get("/api/v2/buildrequests", (c) => c.json({ buildrequests: rows().slice(-1) }))
    .get("/api/v2/builders/:id/buildrequests", (c) =>
      c.json({ buildrequests: rows().slice(Number(c.req.query("buildrequestid__gt"))) }),
    )
    .get("/api/v2/buildrequests/:id", (c) => c.json({ buildrequests: [rows()[Number(c.req.param("id")) - 1]] }))
    .get("/api/v2/buildrequests/:id/builds", (c) => c.json({ builds: requestOf(c.req.param("id"))?.builds ?? [] }))
    .get("/api/v2/buildsets/:id", (c) =>
      c.json({ buildsets: [{ sourcestamps: [{ revision: requestOf(c.req.param("id"))?.params.revision }] }] }),
    )
    .get("*", async (c) => {
      const reply = await fetch(readable + c.req.url.slice(master.url.length));
      return new Response(await reply.text(), { status: reply.status });
    });
  const server = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(server, "listening");
  const master: ForceableMaster = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    lose: null,
    close: () => void server.close(),
  };
  return master;
}
