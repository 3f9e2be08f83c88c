import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { UserError } from "@/lib/errors";
import { refusal } from "../refusal";

/** An open tab makes about 150 a minute, and an office may share one address. */
export const REQUESTS_PER_MINUTE = 6000;

export function limitRate(publicUrl: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const limiter = new RateLimiterMemory({ points: REQUESTS_PER_MINUTE, duration: 60 });
  // We speak no TLS, so an https address means a proxy, and the last entry is the one that it added.
  const behindProxy = publicUrl.startsWith("https:");
  return async ({ req, env }, next) => {
    const forwarded = behindProxy ? req.header("x-forwarded-for")?.split(",").at(-1)?.trim() : undefined;
    const waitMs = await limiter.consume(forwarded ?? env.incoming.socket.remoteAddress ?? "").then(
      () => null,
      (spent: RateLimiterRes) => spent.msBeforeNext,
    );
    if (waitMs === null) return next();
    const response = refusal(
      new UserError(
        "too-many-requests",
        `Over the limit of ${REQUESTS_PER_MINUTE} requests a minute from one address.`,
      ),
    );
    response.headers.set("retry-after", String(Math.ceil(waitMs / 1000)));
    return response;
  };
}
