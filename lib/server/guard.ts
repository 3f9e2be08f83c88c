import type { HonoRequest, MiddlewareHandler } from "hono";
import { UserError } from "@/lib/errors";
import { refusal } from "./refusal";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

export const isLoopback = (host: string): boolean => LOOPBACK_NAMES.includes(host) || host === "::1";

function objectionTo(request: HonoRequest, publicAddress: URL | null): string | null {
  const address = URL.parse(`http://${request.header("host") ?? ""}`);
  if (!address || !(isLoopback(address.hostname) || address.hostname === publicAddress?.hostname)) {
    return "The Host header does not name this server.";
  }
  if (!publicAddress && PROXY_HEADERS.some((name) => request.header(name) !== undefined)) {
    return "Requests through a proxy are refused until sign-in is configured.";
  }
  const origin = request.header("origin");
  const isWrite = request.method !== "GET" && request.method !== "HEAD";
  if (isWrite && origin !== undefined && origin !== (publicAddress ?? address).origin) {
    return "Writes from another origin are refused.";
  }
  return null;
}

/** Another site's page can make a browser send requests here, under that site's name (DNS rebinding) or ours. */
export function refuseForeignRequests(publicUrl: string | undefined): MiddlewareHandler {
  const publicAddress = publicUrl ? new URL(publicUrl) : null;
  return async ({ req }, next) => {
    const objection = objectionTo(req, publicAddress);
    return objection ? refusal(new UserError("forbidden", objection)) : next();
  };
}
