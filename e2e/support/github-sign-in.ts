import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { freePort } from "./free-port";
import { startProduct, type Product } from "./product";

const CLIENT = { id: "client-id", secret: "client-secret-value" };
/** Each person's state in the organisation `example-org`. */
const PEOPLE: Record<string, "active" | "pending" | null> = {
  "admin-1": null,
  "triager-1": null,
  "member-1": "active",
  "invited-1": "pending",
  "outsider-1": null,
};

export const SIGN_IN_SECRETS = [CLIENT.secret, "gho_", "0123456789abcdef".repeat(2)] as const;

/** GitHub's web application flow and the two routes that sign-in reads, as its documentation describes them. */
function github(currentLogin: () => string): Hono {
  const grants = new Map<string, { login: string; challenge?: string }>();
  const loginOf = (authorization = ""): string => authorization.replace(/^\w+ gho_/, "");
  return new Hono()
    .get("/login/oauth/authorize", (c) => {
      const code = randomUUID();
      grants.set(code, { login: currentLogin(), challenge: c.req.query("code_challenge") });
      return c.redirect(
        `${c.req.query("redirect_uri")}?${new URLSearchParams({ code, state: c.req.query("state") ?? "" })}`,
      );
    })
    .post("/login/oauth/access_token", async (c) => {
      const form = new URLSearchParams(await c.req.text());
      const grant = grants.get(form.get("code") ?? "");
      grants.delete(form.get("code") ?? "");
      const challenge = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      // GitHub reports these with status 200.
      if (form.get("client_secret") !== CLIENT.secret) return c.json({ error: "incorrect_client_credentials" });
      if (grant?.challenge !== challenge) return c.json({ error: "bad_verification_code" });
      return c.json({ access_token: `gho_${grant.login}`, scope: "read:org", token_type: "bearer" });
    })
    .get("/api/user", (c) => {
      const login = loginOf(c.req.header("authorization"));
      return c.json({ login, id: Object.keys(PEOPLE).indexOf(login) + 1, email: null });
    })
    .get("/api/user/memberships/orgs/example-org", (c) => {
      const state = PEOPLE[loginOf(c.req.header("authorization"))];
      return state ? c.json({ state, role: "member" }) : c.json({ message: "Not Found" }, 404);
    });
}

export interface SignInProduct extends Product {
  /** Who is signed in to GitHub. */
  actAs: (login: string) => void;
}

/** The built product with sign-in, beside a local stand-in for GitHub. */
export async function startWithSignIn(env: Record<string, string> = {}): Promise<SignInProduct> {
  let login = "";
  const server = serve({
    fetch: github(() => login).fetch,
    port: 0,
    hostname: "127.0.0.1",
    overrideGlobalObjects: false,
  });
  await once(server, "listening");
  const githubUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const port = String(await freePort());
  const product = await startProduct("serve", {
    args: ["--port", port],
    env: {
      BOTSHERIFF_PUBLIC_URL: `http://127.0.0.1:${port}`,
      BOTSHERIFF_SECRET: SIGN_IN_SECRETS[2],
      BOTSHERIFF_ADMINS: "Admin-1",
      BOTSHERIFF_TRIAGERS: "triager-1",
      BOTSHERIFF_READERS: "org:example-org",
      GITHUB_CLIENT_ID: CLIENT.id,
      GITHUB_CLIENT_SECRET: CLIENT.secret,
      GITHUB_SERVER_URL: githubUrl,
      GITHUB_API_URL: `${githubUrl}/api`,
      ...env,
    },
  });
  return {
    ...product,
    actAs: (name) => void (login = name),
    stop: () => product.stop().finally(() => server.close()),
  };
}
