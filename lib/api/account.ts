import { z } from "zod";
import { endpoint, ROLES } from "./endpoint";
import { done, integer, noInput, pageOf, text, timestamp } from "./fields";

const roleSchema = z.enum(ROLES);

export const getAccount = endpoint({
  method: "GET",
  path: "/account",
  summary: "Who is asking, and their role",
  role: "reader",
  input: noInput,
  output: z.object({
    name: z.string(),
    role: roleSchema,
    /** False in the one-person mode. */
    hasSignIn: z.boolean(),
    signedIn: z.boolean(),
  }),
});

export const listTokens = endpoint({
  method: "GET",
  path: "/tokens",
  summary: "Your API tokens; for an admin, everyone's",
  role: "reader",
  input: noInput,
  output: pageOf(
    z.object({
      id: z.string(),
      name: z.string(),
      owner: z.string(),
      role: roleSchema,
      createdAt: timestamp,
      expiresAt: timestamp.nullable(),
      usedAt: timestamp.nullable(),
    }),
  ),
});

export const createToken = endpoint({
  method: "POST",
  path: "/tokens",
  summary: "Make an API token, which is shown only this once",
  role: "reader",
  input: z.object({ name: text(100).trim().min(1), role: roleSchema, days: integer.min(1).max(365).default(90) }),
  output: z.object({ id: z.string(), token: z.string() }),
});

export const revokeToken = endpoint({
  method: "DELETE",
  path: "/tokens/:id",
  summary: "Revoke an API token",
  role: "reader",
  input: z.object({ id: text(100) }),
  output: done,
});
