import { mkdtemp, rm } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { allRoutes } from "@/app/api/v1";
import { botsheriff, startProduct } from "@/e2e/support/product";

let dataDir, product;

beforeAll(async () => {
  dataDir = await mkdtemp(path.join(tmpdir(), "botsheriff-serve-"));
  product = await startProduct("serve", { dataDir });
});

afterAll(async () => {
  await product.stop();
  await rm(dataDir, { recursive: true });
});

/** `fetch` does not let a caller set Host. */
const statusOf = (method, route, headers) =>
  new Promise((resolve, reject) => {
    const sent = request(product.url + route, { method, headers }, (response) => resolve(response.resume().statusCode));
    sent.on("error", reject).end();
  });

test.each([
  ["GET", "/api/health", {}, 200],
  ["GET", "/api/health", { host: "localhost:1" }, 200],
  ["GET", "/api/health", { host: "elsewhere.invalid" }, 403],
  ["GET", "/", { host: "127.0.0.1.elsewhere.invalid" }, 403],
  ["GET", "/", { "x-forwarded-for": "192.0.2.1" }, 403],
  ["DELETE", "/api/v1/tokens/1", {}, 404],
  ["DELETE", "/api/v1/tokens/1", { origin: "http://elsewhere.invalid" }, 403],
  ["DELETE", "/api/v1/tokens/1", { origin: "http://127.0.0.1:1" }, 403],
  ["DELETE", "/api/v1/tokens/1", { origin: "null" }, 403],
])("%s %s with %o answers %i", async (method, route, headers, status) => {
  expect(await statusOf(method, route, headers)).toBe(status);
});

test("a page's scripts carry the nonce of its content security policy", async () => {
  const response = await fetch(product.url);
  const nonce = /script-src 'self' 'nonce-([^']+)'/.exec(response.headers.get("content-security-policy"))[1];
  const inline = (await response.text()).match(/<script(?![^>]* src=)[^>]*>/g);
  expect(inline.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
});

test.each([
  ["[1]", 400, "invalid", /JSON object/],
  ['{"name":"x","role":"king"}', 400, "invalid", /^role: /],
  [`{"name":"${"x".repeat(2 ** 20)}"}`, 413, "too-large", /1 MiB/],
])("a bad body (%#) is refused in the one shape, with its cause", async (body, status, code, message) => {
  const response = await fetch(`${product.url}/api/v1/tokens`, { method: "POST", body });
  expect([response.status, await response.json()]).toEqual([
    status,
    { error: { code, message: expect.stringMatching(message) } },
  ]);
});

test("the OpenAPI description has every route", async () => {
  const { paths } = await (await fetch(`${product.url}/api/v1/openapi.json`)).json();
  expect(Object.values(paths).flatMap(Object.values)).toHaveLength(allRoutes.length);
  expect(paths["/tokens/{id}"].delete.parameters).toMatchObject([{ name: "id", in: "path", required: true }]);
  expect(paths["/tokens"].post.requestBody.content["application/json"].schema.required).toEqual(["name", "role"]);
});

test("metrics count requests by route", async () => {
  await fetch(`${product.url}/api/v1/account`);
  const metrics = await (await fetch(`${product.url}/api/v1/metrics`)).text();
  expect(metrics).toContain('botsheriff_request_seconds_count{method="GET",route="/account",status="200"} 1');
});

test.each([
  [["serve", "--port", "0"], {}, 1, /Another botsheriff is using/],
  [["serve", "--port", "0", "--host", "0.0.0.0"], {}, 2, /until sign-in is configured/],
  [["serve", "--port", "0"], { BOTSHERIFF_PUBLIC_URL: "https://ci.invalid" }, 2, /GITHUB_CLIENT_ID: is not set/],
  [["serve", "--port", "0"], { DATABASE_URL: "mysql://x" }, 2, /DATABASE_URL: must start with/],
  [["serve", "--port", "many"], {}, 2, /whole number/],
  [["serve", "--no-worker"], {}, 2, /needs DATABASE_URL/],
  [["worker"], {}, 2, /needs DATABASE_URL/],
])("%j with %j is refused", async (args, env, exitCode, message) => {
  const result = await botsheriff([...args, "--data", dataDir], { env });
  expect(result).toMatchObject({ exitCode, stderr: expect.stringMatching(message) });
});

test("a port in use is named", async () => {
  const result = await botsheriff(["serve", "--port", new URL(product.url).port, "--data", dataDir]);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("EADDRINUSE") });
});

test("commands work through the running server, and by themselves once it is killed", async () => {
  const list = () => botsheriff(["source", "list", "--json", "--data", dataDir]);
  const throughServer = await list();
  expect(throughServer).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('"items":[]') });
  await product.stop("SIGKILL");
  expect(await list()).toMatchObject({ exitCode: 0, stdout: throughServer.stdout });
});

test("SIGTERM ends the server cleanly", async () => {
  product = await startProduct("serve", { dataDir });
  await product.stop();
  expect(await product.exitCode).toBe(0);
  expect(product.printed()).not.toMatch(/"level":[45]0/);
});
