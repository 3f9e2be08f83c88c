import { Hono } from "hono";
import { includesRole } from "@/lib/api/endpoint";
import type { Context } from "@/lib/context";
import { tokenRole } from "@/lib/db/tokens";
import { UserError } from "@/lib/errors";
import { ANONYMOUS, type Access, type Actor } from "./access";
import { createAuth, type Auth } from "./auth";
import { roleOf, type SignInSettings } from "./settings";

/** Only these of Better Auth's routes are reachable; others would let people edit their own names and tokens. */
function signInRoutes(auth: Auth, { publicUrl }: SignInSettings): Hono {
  return new Hono()
    .get("/api/auth/sign-in", async ({ req }) => {
      const wanted = URL.parse(req.query("next") ?? "/", publicUrl);
      const { headers, response } = await auth.api.signInSocial({
        body: { provider: "github", callbackURL: wanted?.origin === publicUrl ? wanted.href : publicUrl },
        headers: req.raw.headers,
        returnHeaders: true,
      });
      headers.set("location", response.url ?? "/sign-in");
      return new Response(null, { status: 302, headers });
    })
    .get("/api/auth/callback/github", ({ req }) => auth.handler(req.raw))
    .post("/api/auth/sign-out", ({ req }) => auth.api.signOut({ headers: req.raw.headers, asResponse: true }));
}

export function signInAccess(context: Context, settings: SignInSettings): Access {
  const auth = createAuth(context, settings);

  async function holderOf(token: string): Promise<Actor> {
    const { key } = await auth.api.verifyApiKey({ body: { key: token } });
    const user = key && (await context.db.user.findUnique({ where: { id: key.referenceId } }));
    const ownersRole = user && roleOf(settings, user);
    if (!ownersRole) throw new UserError("unauthenticated", "The API token is unknown, revoked or expired.");
    const granted = tokenRole(key.metadata);
    return { name: user.name, role: includesRole(ownersRole, granted) ? granted : ownersRole };
  }

  async function personOf(headers: Headers): Promise<Actor | null> {
    const user = (await auth.api.getSession({ headers }))?.user;
    const role = user && roleOf(settings, { name: user.name, organisations: user.organisations ?? [] });
    if (role) return { name: user.name, role, userId: user.id };
    if (settings.publicRead) return ANONYMOUS;
    if (user) throw new UserError("forbidden", `${user.name} is on none of this server's lists. Ask its admin.`);
    return null;
  }

  return {
    identify({ headers }) {
      const token = /^Bearer (\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
      return token ? holderOf(token) : personOf(headers);
    },
    signIn: {
      routes: signInRoutes(auth, settings),
      async createToken({ userId, name, role, days }) {
        const body = { userId, name, metadata: { role }, expiresIn: days * 24 * 3600 };
        const { id, key } = await auth.api.createApiKey({ body });
        return { id, token: key };
      },
    },
  };
}
