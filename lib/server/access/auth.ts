import { apiKey } from "@better-auth/api-key";
import { betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import type { Context } from "@/lib/context";
import { githubProvider } from "./github";
import type { SignInSettings } from "./settings";

const SESSION_SECONDS = 7 * 24 * 3600;

function withoutTokens<Account>(account: Account): Promise<{ data: Account }> {
  return Promise.resolve({ data: { ...account, accessToken: null, refreshToken: null, idToken: null } });
}

export function createAuth({ db, log }: Context, settings: SignInSettings) {
  return betterAuth({
    baseURL: settings.publicUrl,
    secret: settings.secret,
    database: prismaAdapter(db, { provider: "postgresql" }),
    user: { additionalFields: { organisations: { type: "string[]", required: false } } },
    // A session is never extended, so membership of an organisation is checked again each week.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    databaseHooks: { account: { create: { before: withoutTokens }, update: { before: withoutTokens } } },
    plugins: [
      genericOAuth({ config: [githubProvider(settings)] }),
      apiKey({ defaultPrefix: "bsh_", enableMetadata: true, maximumNameLength: 100, rateLimit: { enabled: false } }),
    ],
    // One limit for all requests is in ./rate-limit.ts.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    onAPIError: { errorURL: "/sign-in" },
    // Only the message: the other arguments can hold codes and tokens.
    logger: { level: "warn", log: (_level, message) => log.warn({ part: "sign-in" }, String(message)) },
  });
}

export type Auth = ReturnType<typeof createAuth>;
