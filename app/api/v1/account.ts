import { createToken, getAccount, listTokens, revokeToken } from "@/lib/api/account";
import { includesRole } from "@/lib/api/endpoint";
import * as tokens from "@/lib/db/tokens";
import { UserError } from "@/lib/errors";
import { ANONYMOUS, type Actor } from "@/lib/server/access/access";
import { route, type Route } from "@/lib/server/route";

/** Whose tokens the actor may see and revoke: undefined is everyone's. */
function ownerFor(actor: Actor): string | undefined {
  if (actor === ANONYMOUS) throw new UserError("unauthenticated", "Sign in to manage API tokens.");
  return actor.role === "admin" ? undefined : actor.name;
}

export const accountRoutes: Route[] = [
  route(getAccount, (_, { actor, access }) => ({
    ...actor,
    hasSignIn: access.signIn !== null,
    signedIn: actor.userId !== undefined,
  })),

  route(listTokens, async (_, { db, actor }) => ({ items: await tokens.listTokens(db, ownerFor(actor)), next: null })),

  route(createToken, (input, { actor, access }) => {
    if (!access.signIn) throw new UserError("conflict", "This server has no sign-in, so it needs no tokens.");
    if (!actor.userId) throw new UserError("forbidden", "Sign in with a browser to make a token.");
    if (!includesRole(actor.role, input.role)) {
      throw new UserError("forbidden", `A ${actor.role} cannot make a token with the ${input.role} role.`);
    }
    return access.signIn.createToken({ ...input, userId: actor.userId });
  }),

  route(revokeToken, async ({ id }, { db, actor }) => {
    if (!(await tokens.revokeToken(db, id, ownerFor(actor)))) throw new UserError("not-found", "No such token.");
    return { ok: true as const };
  }),
];
