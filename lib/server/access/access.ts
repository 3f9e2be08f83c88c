import type { Hono } from "hono";
import type { Role } from "@/lib/api/endpoint";

export interface Actor {
  /** What the history of an incident calls them. */
  name: string;
  role: Role;
  /** Set for a person signed in with a browser; a token cannot make further tokens. */
  userId?: string;
}

export interface NewToken {
  userId: string;
  name: string;
  role: Role;
  days: number;
}

/** Who is asking. */
export interface Access {
  /** Null is someone who may not even read. */
  identify: (request: Request) => Promise<Actor | null>;
  /** Null in the one-person mode. */
  signIn: { routes: Hono; createToken: (token: NewToken) => Promise<{ id: string; token: string }> } | null;
}

export const ANONYMOUS: Actor = { name: "anonymous", role: "reader" };

/** Without sign-in the server is on loopback only, and whoever reaches it is its owner. */
export const onePersonAccess: Access = {
  identify: () => Promise.resolve({ name: process.env.USER ?? "owner", role: "admin" }),
  signIn: null,
};
