import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import type createNextServer from "next";
import { UserError } from "@/lib/errors";
import { packageRoot } from "@/lib/package";

export type ServePage = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Charts, virtual lists and popovers are placed by style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function requireBuiltPages(): void {
  if (!existsSync(path.join(packageRoot, ".next", "BUILD_ID"))) {
    throw new UserError("unavailable", "The pages have not been built. Run `npm run build`.");
  }
}

export async function preparePages(): Promise<ServePage> {
  requireBuiltPages();
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const next = createRequire(import.meta.url)("next") as typeof createNextServer;
  const app = next({ dev: false, dir: packageRoot });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    const policy = contentSecurityPolicy(randomBytes(16).toString("base64"));
    // Next takes the nonce for its scripts from the request's header.
    request.headers["content-security-policy"] = policy;
    response.setHeader("content-security-policy", policy);
    return handle(request, response);
  };
}
