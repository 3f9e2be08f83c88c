import { Octokit } from "@octokit/rest";
import type { GenericOAuthConfig } from "better-auth/plugins/generic-oauth";
import { noop } from "es-toolkit";
import { z } from "zod";
import { listedOrganisations, type SignInSettings } from "./settings";

const NOT_A_MEMBER = z.object({ status: z.literal([403, 404]) });

async function isMember(github: Octokit, org: string): Promise<boolean> {
  try {
    // Someone who has only been invited is "pending".
    return (await github.orgs.getMembershipForAuthenticatedUser({ org })).data.state === "active";
  } catch (error) {
    if (NOT_A_MEMBER.safeParse(error).success) return false;
    throw error;
  }
}

/** Better Auth's own GitHub provider has github.com built in, and knows nothing of organisations. */
export function githubProvider(settings: SignInSettings): GenericOAuthConfig {
  const { clientId, clientSecret, serverUrl, apiUrl } = settings.github;
  const listed = listedOrganisations(settings);
  return {
    providerId: "github",
    clientId,
    clientSecret,
    authorizationUrl: `${serverUrl}/login/oauth/authorize`,
    tokenUrl: `${serverUrl}/login/oauth/access_token`,
    scopes: listed.length > 0 ? ["read:org"] : [],
    overrideUserInfo: true,
    async getUserInfo({ accessToken }) {
      const github = new Octokit({
        auth: accessToken,
        baseUrl: apiUrl,
        request: { signal: AbortSignal.timeout(20_000) },
        log: { debug: noop, info: noop, warn: noop, error: noop },
      });
      const { id, login } = (await github.users.getAuthenticated()).data;
      const memberships = await Promise.all(listed.map((org) => isMember(github, org)));
      // Better Auth needs an address; ours is made from the id, as nothing is ever mailed.
      const email = `${id}@github.invalid`;
      return {
        id: String(id),
        name: login,
        email,
        emailVerified: true,
        organisations: listed.filter((_, n) => memberships[n]),
      };
    },
    mapProfileToUser: ({ organisations }) => ({ organisations }),
  };
}
