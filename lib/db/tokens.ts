import { z } from "zod";
import { ROLES, type Role } from "@/lib/api/endpoint";
import type { Db } from "./connection";

export function tokenRole(metadata: unknown): Role {
  return z.object({ role: z.enum(ROLES) }).parse(metadata).role;
}

/** One person's, or with no owner given everyone's. */
export async function listTokens(db: Db, owner: string | undefined) {
  const rows = await db.apikey.findMany({
    where: { user: { name: owner } },
    include: { user: { select: { name: true } } },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(({ id, name, user, metadata, createdAt, expiresAt, lastRequest }) => ({
    id,
    name: name ?? "",
    owner: user.name,
    role: tokenRole(JSON.parse(metadata ?? "null")),
    createdAt,
    expiresAt,
    usedAt: lastRequest,
  }));
}

export async function revokeToken(db: Db, id: string, owner: string | undefined): Promise<boolean> {
  return (await db.apikey.deleteMany({ where: { id, user: { name: owner } } })).count > 0;
}
