import type { HonoRequest } from "hono";
import type { Context } from "@/lib/context";
import { ERROR_STATUS, UserError } from "@/lib/errors";

export function refusal({ code, message }: UserError): Response {
  return Response.json({ error: { code, message } }, { status: ERROR_STATUS[code] });
}

export function answerError({ log }: Context, err: Error, { method, path }: HonoRequest): Response {
  if (err instanceof UserError) return refusal(err);
  log.error({ err, method, path }, "a request failed");
  return refusal(new UserError("internal", "The server failed; its log has the cause."));
}
