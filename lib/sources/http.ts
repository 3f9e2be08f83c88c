import { setTimeout as sleep } from "node:timers/promises";
import ky, { type Options } from "ky";
import type pg from "pg";
import type { z } from "zod";
import { messageOf } from "@/lib/errors";
import { version } from "@/lib/package";
import { SourceError } from "./source-error";
import { takeTurn } from "./turns";

const USER_AGENT = `botsheriff/${version} (build failure triage)`;
const MAX_REPLY_BYTES = 128 * 2 ** 20;
/** A longer Retry-After is not waited out here: the caller stores it and comes back. */
const MAX_WAIT_MS = 10_000;
const MAX_PAUSE_MS = 24 * 3_600_000;

/** An array repeats the parameter. */
export type Query = Record<string, string | number | boolean | (string | number)[] | undefined>;

/** Every failure is a SourceError. No redirect is followed, so credentials stay with the host they are for. */
export interface Http {
  /** A GET, tried up to three times. */
  json: <Schema extends z.ZodType>(path: string, schema: Schema, query?: Query) => Promise<z.output<Schema>>;
  /** A GET of any size. It holds one of the host's two turns until it has been read. */
  stream: (path: string, query?: Query) => AsyncIterable<Uint8Array>;
  /** A GET that may stay silent for long, and so takes no turn. */
  events: (path: string, maxSilenceSeconds: number) => AsyncIterable<Uint8Array>;
  /** Sent once. Any status is an answer. */
  send: (path: string, options: Pick<Options, "method" | "headers" | "json">) => Promise<Response>;
}

export interface HttpOptions {
  /** Ends in a slash. */
  url: string;
  timeoutSeconds?: number;
  /** Names the environment variable that holds `user:password`. */
  credentialsVariable?: string;
}

/** When each origin that sent Retry-After may be asked again. */
const pausedUntil = new Map<string, number>();

export function retryAfterIn({ headers }: Response): Date | undefined {
  const value = headers.get("retry-after");
  const wait = /^\d+$/.test(value ?? "") ? Number(value) * 1000 : Date.parse(value ?? "") - Date.now();
  return Number.isNaN(wait) ? undefined : new Date(Date.now() + Math.min(wait, MAX_PAUSE_MS));
}

function refusalIn(response: Response): SourceError {
  const { status, statusText, headers } = response;
  const { origin, pathname } = new URL(response.url);
  const retryAt = retryAfterIn(response);
  if (retryAt) pausedUntil.set(origin, retryAt.getTime());
  const location = status < 400 ? URL.parse(headers.get("location") ?? "", response.url) : null;
  const answer = location ? `redirects to ${location.origin}${location.pathname}` : `answered ${status} ${statusText}`;
  return new SourceError(`${origin}${pathname} ${answer.trim()}.`, { status, retryAt });
}

function isWorthRepeating(error: Error): boolean {
  if (!(error instanceof SourceError)) return error.name !== "TimeoutError" && error.name !== "AbortError";
  const { status = 0, retryAt } = error;
  return retryAt ? retryAt.getTime() - Date.now() <= MAX_WAIT_MS : status === 429 || status >= 500;
}

async function waitOutPause(origin: string, signal: AbortSignal): Promise<void> {
  const until = pausedUntil.get(origin) ?? 0;
  const wait = until - Date.now();
  if (wait > MAX_WAIT_MS) throw new SourceError(`${origin} asked for a pause.`, { retryAt: new Date(until) });
  if (wait > 0) await sleep(wait, undefined, { signal });
}

/** Not AbortSignal.timeout: inside AbortSignal.any, Node 20 may collect that before it fires. */
function within<T>(seconds: number, aborter: AbortController, work: Promise<T>): Promise<T> {
  const timer = setTimeout(() => aborter.abort(new DOMException("", "TimeoutError")), seconds * 1000);
  return work.finally(() => clearTimeout(timer));
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  throw refusalIn(response);
}

async function whole(response: Response): Promise<Response> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of response.body ?? []) {
    if ((size += part.length) > MAX_REPLY_BYTES) {
      throw new SourceError(`${response.url} sent more than ${MAX_REPLY_BYTES / 2 ** 20} MiB.`, { status: 200 });
    }
    parts.push(part);
  }
  return new Response(size > 0 ? Buffer.concat(parts) : null, response);
}

function decode<Schema extends z.ZodType>(text: string, schema: Schema, address: string): z.output<Schema> {
  const refuse = (what: string): SourceError => new SourceError(`${address} answered with ${what}.`, { status: 200 });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse(text.trimStart().startsWith("<") ? "HTML instead of JSON" : "text that is not whole JSON");
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw refuse(`JSON of another shape (${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message})`);
}

function searchParamsOf(query: Query = {}): string[][] {
  return Object.entries(query).flatMap(([name, value = []]) => [value].flat().map((each) => [name, String(each)]));
}

function authorization(variable: string | undefined): string | undefined {
  if (!variable) return undefined;
  const credentials = process.env[variable];
  if (!credentials) throw new SourceError(`The environment variable ${variable} is not set.`);
  return `Basic ${Buffer.from(credentials).toString("base64")}`;
}

export function createHttp(
  { pool, signal }: { pool: pg.Pool; signal: AbortSignal },
  { url, timeoutSeconds = 30, credentialsVariable }: HttpOptions,
): Http {
  const { origin } = new URL(url);

  function explain(error: unknown, seconds = timeoutSeconds): never {
    if (signal.aborted || error instanceof SourceError || !(error instanceof Error)) throw error;
    const reason =
      error.name === "TimeoutError"
        ? `did not answer within ${seconds} s`
        : `${error.message === "terminated" ? "broke off its answer" : "cannot be reached"}: ${messageOf(error.cause ?? error)}`;
    throw new SourceError(`${origin} ${reason}.`, { cause: error });
  }

  /** `receive` makes one attempt; ky repeats that of a GET. */
  function call(path: string, options: Options, receive: (request: Request) => Promise<Response>): Promise<Response> {
    const base = ky.create({
      headers: { "user-agent": USER_AGENT, authorization: authorization(credentialsVariable) },
    });
    return base(url + path, {
      retry: { limit: 2, methods: ["get"], shouldRetry: ({ error }) => isWorthRepeating(error) },
      ...options,
      signal,
      timeout: false,
      redirect: "manual",
      throwHttpErrors: false,
      fetch: (request) => waitOutPause(origin, signal).then(() => receive(new Request(request))),
    });
  }

  function inTime(request: Request, read: (response: Response) => Promise<Response>): Promise<Response> {
    const over = new AbortController();
    const reply = fetch(request, { signal: AbortSignal.any([signal, over.signal]) }).then(read);
    return within(timeoutSeconds, over, reply);
  }

  async function inTurn(request: () => Promise<Response>): Promise<Response> {
    const finish = await takeTurn(pool, origin, signal);
    try {
      return await request().catch(explain);
    } finally {
      finish();
    }
  }

  async function* open(path: string, query: Query, maxSilenceSeconds: number): AsyncIterable<Uint8Array> {
    const over = new AbortController();
    const unlessSilent = <T>(next: Promise<T>): Promise<T> => within(maxSilenceSeconds, over, next);
    try {
      const { body } = await call(path, { searchParams: searchParamsOf(query) }, (request) =>
        unlessSilent(fetch(request, { signal: AbortSignal.any([signal, over.signal]) })).then(accepted),
      );
      for (const reader = body?.getReader(); reader;) {
        const { done, value } = await unlessSilent(reader.read());
        if (done) return;
        yield value;
      }
    } catch (error) {
      explain(error, maxSilenceSeconds);
    } finally {
      over.abort();
    }
  }

  return {
    async json(path, schema, query) {
      const options = { searchParams: searchParamsOf(query), headers: { accept: "application/json" } };
      const response = await inTurn(() =>
        call(path, options, (request) => inTime(request, (reply) => accepted(reply).then(whole))),
      );
      return decode(await response.text(), schema, url + path);
    },
    async *stream(path, query = {}) {
      const finish = await takeTurn(pool, origin, signal);
      try {
        yield* open(path, query, timeoutSeconds);
      } finally {
        finish();
      }
    },
    events: (path, maxSilenceSeconds) => open(path, {}, maxSilenceSeconds),
    send: (path, options) => inTurn(() => call(path, { ...options, retry: 0 }, (request) => inTime(request, whole))),
  };
}
