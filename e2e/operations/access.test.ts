import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allRoutes } from "@/app/api/v1";
import { SIGN_IN_SECRETS, startWithSignIn } from "@/e2e/support/github-sign-in";
import { botsheriff } from "@/e2e/support/product";
import { API_PREFIX } from "@/lib/api/endpoint";
import { REQUESTS_PER_MINUTE } from "@/lib/server/access/rate-limit";
import { createTestDatabase } from "@/lib/testing/database";

let database, product;

async function start(env = {}) {
  await product?.stop();
  product = await startWithSignIn({ DATABASE_URL: database.url, ...env });
}

/** Follows the redirects as a browser would, and returns the headers that carry the session. */
async function signIn(login, next = "/") {
  product.actAs(login);
  const cookies = new Map();
  const cookie = () => [...cookies.values()].join("; ");
  let url = `${product.url}/api/auth/sign-in?next=${encodeURIComponent(next)}`;
  for (let hop = 0; hop < 3; hop++) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: cookie() } });
    for (const set of response.headers.getSetCookie()) cookies.set(set.split("=")[0], set.split(";")[0]);
    url = response.headers.get("location");
  }
  return { cookie: cookie(), "x-landed-on": url };
}

const call = (headers, method, path, body) =>
  fetch(product.url + API_PREFIX + path, { method, headers, body: body && JSON.stringify(body) });
const account = async (headers) => (await call(headers, "GET", "/account")).json();

async function tokenFor(headers, role) {
  const { id, token } = await (await call(headers, "POST", "/tokens", { name: "nightly", role })).json();
  return { id, token, headers: { authorization: `Bearer ${token}` } };
}

beforeAll(async () => {
  database = await createTestDatabase();
  await start();
});

afterAll(async () => {
  await product.stop();
  await database.close();
});

/** Each route's answer. Writes get a body that is refused after the role check, so they change nothing. */
async function verdicts(headers) {
  const answers = {};
  for (const { endpoint } of allRoutes) {
    const body = endpoint.method === "GET" ? undefined : "not an object";
    const response = await call(headers, endpoint.method, endpoint.path.replace(/:\w+/g, "999999"), body);
    await response.arrayBuffer();
    answers[`${endpoint.method} ${endpoint.path}`] = [401, 403].includes(response.status) ? response.status : "let in";
  }
  return answers;
}

const expected = (verdictFor) =>
  Object.fromEntries(allRoutes.map(({ endpoint }) => [`${endpoint.method} ${endpoint.path}`, verdictFor(endpoint)]));

describe("every route", () => {
  test.each([
    ["member-1", "reader", ["anyone", "reader"]],
    ["triager-1", "triager", ["anyone", "reader", "triager"]],
    ["admin-1", "admin", ["anyone", "reader", "triager", "admin"]],
  ])("admits %s, by session and by token, only as a %s", async (login, role, admitted) => {
    const session = await signIn(login);
    const wanted = expected((endpoint) => (admitted.includes(endpoint.role) ? "let in" : 403));
    expect(await verdicts(session)).toEqual(wanted);
    expect(await verdicts((await tokenFor(session, role)).headers)).toEqual(wanted);
  });

  test.each([
    ["a stranger", () => ({}), 401],
    ["an unknown token", () => ({ authorization: `Bearer bsh_${"x".repeat(64)}` }), 401],
    ["someone on no list", () => signIn("outsider-1"), 403],
    ["someone only invited to the organisation", () => signIn("invited-1"), 403],
  ])("refuses %s", async (_, headers, status) => {
    expect(await verdicts(await headers())).toEqual(expected(({ role }) => (role === "anyone" ? "let in" : status)));
  });

  test("that is open to anyone, or lets a reader write, is meant to", () => {
    const lenient = allRoutes
      .map(({ endpoint }) => endpoint)
      .filter(({ method, role }) => role === "anyone" || (role === "reader" && method !== "GET"));
    expect(lenient.map(({ method, path }) => `${method} ${path}`).sort()).toEqual([
      "DELETE /tokens/:id",
      "GET /openapi.json",
      "POST /incidents/:id/filings/preview",
      "POST /paste",
      "POST /tokens",
    ]);
  });
});

test("signing in returns to the page asked for, and never to another site", async () => {
  const page = await fetch(`${product.url}/bots?tag=x`, { redirect: "manual", headers: { accept: "text/html" } });
  expect(page.headers.get("location")).toBe("/sign-in?next=%2Fbots%3Ftag%3Dx");
  expect((await signIn("member-1", "/bots?tag=x"))["x-landed-on"]).toBe(`${product.url}/bots?tag=x`);
  expect((await signIn("member-1", "//elsewhere.invalid/"))["x-landed-on"]).toBe(product.url);
});

test("signing out ends the session", async () => {
  const session = await signIn("triager-1");
  expect(await account(session)).toEqual({ name: "triager-1", role: "triager", hasSignIn: true, signedIn: true });
  await fetch(`${product.url}/api/auth/sign-out`, { method: "POST", headers: session });
  expect((await account(session)).error.code).toBe("unauthenticated");
});

test("people cannot rename themselves into another role", async () => {
  const session = await signIn("member-1");
  const headers = { ...session, "content-type": "application/json", origin: product.url };
  await fetch(`${product.url}/api/auth/update-user`, { method: "POST", headers, body: '{"name":"admin-1"}' });
  expect(await account(session)).toMatchObject({ name: "member-1", role: "reader" });
});

test("a token has at most its maker's role, makes no tokens, and stops when revoked", async () => {
  const [triager, member] = [await signIn("triager-1"), await signIn("member-1")];
  expect((await call(triager, "POST", "/tokens", { name: "up", role: "admin" })).status).toBe(403);
  const { id, headers } = await tokenFor(triager, "reader");
  expect((await account(headers)).role).toBe("reader");
  expect((await call(headers, "POST", "/tokens", { name: "child", role: "reader" })).status).toBe(403);
  expect((await call(member, "DELETE", `/tokens/${id}`)).status).toBe(404);
  expect((await call(triager, "DELETE", `/tokens/${id}`)).status).toBe(200);
  expect((await account(headers)).error.message).toMatch(/revoked/);
});

test("the CLI works with a token, and says so when it lacks one", async () => {
  const { token } = await tokenFor(await signIn("member-1"), "reader");
  const args = ["source", "list", "--json", "--server", product.url];
  expect(await botsheriff(args, { env: { BOTSHERIFF_TOKEN: token } })).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await botsheriff(args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("BOTSHERIFF_TOKEN") });
});

test("no credential is in an export, the token list or the log", async () => {
  const session = await signIn("admin-1");
  const { token } = await tokenFor(session, "admin");
  const exported = gunzipSync(await (await call(session, "GET", "/export")).arrayBuffer()).toString();
  const listed = await (await call(session, "GET", "/tokens")).text();
  expect(exported).toContain("admin-1");
  const sessionToken = /session_token=(\w+)/.exec(session.cookie)[1];
  for (const secret of [...SIGN_IN_SECRETS, token, sessionToken]) {
    expect(exported + listed + product.printed()).not.toContain(secret);
  }
});

describe("with public reading, after a triager was taken off the list", () => {
  let formerToken;

  beforeAll(async () => {
    formerToken = await tokenFor(await signIn("triager-1"), "triager");
    await start({ BOTSHERIFF_PUBLIC_READ: "true", BOTSHERIFF_TRIAGERS: "" });
  });

  test("their token no longer works", async () => {
    expect((await account(formerToken.headers)).error.code).toBe("unauthenticated");
  });

  test("a stranger reads, and does nothing else", async () => {
    const isOpen = ({ role, path, method }) =>
      ["anyone", "reader"].includes(role) && (method === "POST" || !path.startsWith("/tokens"));
    expect(await verdicts({})).toEqual(expected((endpoint) => (isOpen(endpoint) ? "let in" : 401)));
    expect((await call({}, "POST", "/tokens", { name: "mine", role: "reader" })).status).toBe(403);
  });

  test("requests past the limit are refused with a time to wait", async () => {
    let response;
    for (let sent = 0; sent <= REQUESTS_PER_MINUTE * 3 && response?.status !== 429; sent += 50) {
      response = (await Promise.all(Array.from({ length: 50 }, () => call({}, "HEAD", "/none")))).at(-1);
    }
    expect(response.status).toBe(429);
    expect(Number(response.headers.get("retry-after"))).toBeGreaterThan(0);
  });
});
