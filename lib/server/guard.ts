import type { MiddlewareHandler } from "hono";
import { UserError } from "@/lib/errors";
import { refusal } from "./api";

export const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];

/** Another site's page can make a browser send requests here, under that site's name (DNS rebinding) or ours. */
export function refuseForeignRequests(publicUrl?: string): MiddlewareHandler {
  const publicAddress = publicUrl ? new URL(publicUrl) : null;
  return async ({ req }, next) => {
    const address = URL.parse(`http://${req.header("host") ?? ""}`);
    if (!address || ![...LOOPBACK_NAMES, publicAddress?.hostname].includes(address.hostname)) {
      return refusal(new UserError("forbidden", "The Host header does not name this server."));
    }
    const origin = req.header("origin");
    const isWrite = req.method !== "GET" && req.method !== "HEAD";
    if (isWrite && origin !== undefined && origin !== address.origin && origin !== publicAddress?.origin) {
      return refusal(new UserError("forbidden", "Writes from another origin are refused."));
    }
    return next();
  };
}
