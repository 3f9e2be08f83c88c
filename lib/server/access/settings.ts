import { z } from "zod";
import { ROLES, type Role } from "@/lib/api/endpoint";
import { readEnvironment } from "@/lib/config";
import { UserError } from "@/lib/errors";

const ORGANISATION = "org:";
const webAddress = z.url({ protocol: /^https?$/ });

const people = z
  .string()
  .transform((list): string[] => list.toLowerCase().match(/[^\s,]+/g) ?? [])
  .pipe(z.array(z.string().regex(/^(?:org:)?[\w-]+$/, "must list GitHub logins and org:NAME entries")));

const signInSchema = z.object({
  BOTSHERIFF_PUBLIC_URL: webAddress.refine((url) => URL.parse(url)?.pathname === "/", "must have no path"),
  BOTSHERIFF_SECRET: z.string().min(32, "must be at least 32 characters; try `openssl rand -hex 32`"),
  GITHUB_CLIENT_ID: z.string(),
  GITHUB_CLIENT_SECRET: z.string(),
  BOTSHERIFF_ADMINS: people,
  BOTSHERIFF_TRIAGERS: people.default([]),
  BOTSHERIFF_READERS: people.default([]),
  BOTSHERIFF_PUBLIC_READ: z.stringbool().default(false),
  GITHUB_SERVER_URL: webAddress.default("https://github.com"),
  GITHUB_API_URL: webAddress.default("https://api.github.com"),
});

export interface SignInSettings {
  publicUrl: string;
  secret: string;
  publicRead: boolean;
  /** Lower-case logins and `org:NAME` entries. */
  members: Record<Role, string[]>;
  github: { clientId: string; clientSecret: string; serverUrl: string; apiUrl: string };
}

/** Any of these shows that others are meant to reach the server, so half a configuration is refused, not ignored. */
const ASKS_FOR_SIGN_IN = ["BOTSHERIFF_PUBLIC_URL", "BOTSHERIFF_ADMINS", "BOTSHERIFF_TRIAGERS", "BOTSHERIFF_READERS"];

/** Null for the one-person mode. */
export function readSignInSettings(): SignInSettings | null {
  const asking = ASKS_FOR_SIGN_IN.find((name) => process.env[name]);
  if (!asking) return null;
  try {
    const given = readEnvironment(signInSchema);
    return {
      publicUrl: new URL(given.BOTSHERIFF_PUBLIC_URL).origin,
      secret: given.BOTSHERIFF_SECRET,
      publicRead: given.BOTSHERIFF_PUBLIC_READ,
      members: { admin: given.BOTSHERIFF_ADMINS, triager: given.BOTSHERIFF_TRIAGERS, reader: given.BOTSHERIFF_READERS },
      github: {
        clientId: given.GITHUB_CLIENT_ID,
        clientSecret: given.GITHUB_CLIENT_SECRET,
        serverUrl: given.GITHUB_SERVER_URL.replace(/\/$/, ""),
        apiUrl: given.GITHUB_API_URL.replace(/\/$/, ""),
      },
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      "invalid",
      `${asking} is set, so sign-in must be configured (docs/deployment.md).\n${error.message}`,
    );
  }
}

export function listedOrganisations({ members }: SignInSettings): string[] {
  const entries = Object.values(members).flat();
  return [...new Set(entries.filter((entry) => entry.startsWith(ORGANISATION)))].map((entry) =>
    entry.slice(ORGANISATION.length),
  );
}

/** The highest role whose list names the person. Read on each request, so that a changed list holds at once. */
export function roleOf({ members }: SignInSettings, user: { name: string; organisations: string[] }): Role | null {
  const names = [user.name.toLowerCase(), ...user.organisations.map((name) => ORGANISATION + name)];
  return ROLES.findLast((role) => members[role].some((entry) => names.includes(entry))) ?? null;
}
