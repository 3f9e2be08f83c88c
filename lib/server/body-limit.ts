import { DEFAULT_BODY_BYTES } from "@/lib/api/endpoint";
import { UserError } from "@/lib/errors";

/** Hono's own limit holds a chunked body in memory whole; an upload must stay a stream. */
export function withBodyLimit(request: Request, maxBytes = DEFAULT_BODY_BYTES): Request {
  const refuseOver = (bytes: number): void => {
    if (bytes > maxBytes)
      throw new UserError("too-large", `The request body is over the limit of ${maxBytes / 2 ** 20} MiB.`);
  };
  const { url, method, headers, signal } = request;
  refuseOver(Number(headers.get("content-length")));
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, onward) {
      refuseOver((received += part.length));
      onward.enqueue(part);
    },
  });
  const init = { method, headers, signal, body: request.body?.pipeThrough(counter), duplex: "half" };
  return new Request(url, init);
}
