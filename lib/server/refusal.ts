import type { HonoRequest } from "hono";
import type { Context } from "@/lib/context";
import { ERROR_STATUS, UserError } from "@/lib/errors";

export function refusal({ code, message }: UserError): Response {
  // The rest of an oversized body is not read, so its connection cannot carry another request.
  const headers = code === "too-large" ? { connection: "close" } : undefined;
  return Response.json({ error: { code, message } }, { status: ERROR_STATUS[code], headers });
}

export function answerError(
  { log }: Context,
  err: Error,
  { method, path }: Pick<HonoRequest, "method" | "path">,
): Response {
  if (err instanceof UserError) return refusal(err);
  log.error({ err, method, path }, "a request failed");
  return refusal(new UserError("internal", "The server failed; its log has the cause."));
}
