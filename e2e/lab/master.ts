import { setTimeout as sleep } from "node:timers/promises";
import ky from "ky";
import { z } from "zod";

const rowSchema = z.record(z.string(), z.unknown());
export type Row = z.infer<typeof rowSchema>;

/** The items at a path of a master's REST API. A reply has them under the plural name, beside `meta`. */
export async function list(url: string, path: string): Promise<Row[]> {
  const reply = rowSchema.parse(await ky.get(`${url}/api/v2/${path}`, { retry: 0, timeout: 120_000 }).json());
  return z.array(rowSchema).parse(Object.entries(reply).find(([name]) => name !== "meta")?.[1]);
}

export type Control = (path: string, method: string) => Promise<void>;

/** Signs in, and gives a way to call the master's control API. */
export async function signIn(url: string, user: string, password: string): Promise<Control> {
  const authorization = `Basic ${btoa(`${user}:${password}`)}`;
  const login = await fetch(`${url}/auth/login`, { headers: { authorization }, redirect: "manual" });
  const cookie = login.headers.getSetCookie().at(-1)?.split(";")[0];
  return async (path, method) => {
    const json = { jsonrpc: "2.0", id: 1, method, params: {} };
    await ky.post(`${url}/api/v2/${path}`, { json, headers: { cookie }, timeout: 120_000 });
  };
}

/** Only ends a hang. */
const PATIENCE_MS = 300_000;

export async function until(what: string, holds: () => boolean | Promise<boolean>, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`The lab waited in vain until ${what}.`);
    await sleep(200, undefined, { signal });
  }
}
