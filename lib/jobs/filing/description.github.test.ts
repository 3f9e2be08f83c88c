import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { revertableIncident } from "@/lib/testing/revertable";

const app = instancePerTest();
const description = JSON.parse(readFileSync(process.env.GITHUB_OPENAPI, "utf8"));

const follow = (node) =>
  node?.$ref
    ? follow(
        node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], description),
      )
    : node;

/**
 * The description's schema as JSON Schema, with no room for fields that it does not name. The mock leaves out what
 * botsheriff does not read, so an answer need not have all that GitHub promises.
 */
function strict(node, isAnswer, depth = 0) {
  const { type, nullable, enum: choices, properties, required, items, oneOf, anyOf } = follow(node);
  if (depth > 4) return {};
  const inner = (child) => strict(child, isAnswer, depth + 1);
  return {
    ...(type && { type: nullable ? [type, "null"] : type }),
    ...(choices && { enum: choices }),
    ...((oneOf ?? anyOf) && { anyOf: (oneOf ?? anyOf).map(inner) }),
    ...(items && { items: inner(items) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, child]) => [name, inner(child)])),
      additionalProperties: false,
      required: isAnswer ? [] : (required ?? []),
    }),
  };
}

function expectValid(schema, value, what, options = {}) {
  const ajv = new Ajv({ strict: false, ...options });
  expect(ajv.validate(schema, value), `${what}: ${ajv.errorsText()}`).toBe(true);
}

/** Checks one request and its answer, and gives the operation's name. */
function check({ method, url, request, status, response }) {
  const [operation] = Object.entries(description.paths)
    .filter(([template]) => new RegExp(`^${template.replace(/\{[^}]+\}/g, "[^/]+")}$`).test(url.pathname))
    .flatMap(([, operations]) => operations[method.toLowerCase()] ?? []);
  expect(operation, `${method} ${url.pathname}`).toBeDefined();
  const { operationId, parameters, requestBody, responses } = operation;
  const query = parameters.map(follow).filter((parameter) => parameter.in === "query");
  const properties = Object.fromEntries(query.map(({ name, schema }) => [name, schema]));
  expectValid(strict({ properties }), Object.fromEntries(url.searchParams), operationId, { coerceTypes: true });
  if (requestBody) expectValid(strict(requestBody.content["application/json"].schema), request, operationId);
  expect(responses, operationId).toHaveProperty(String(status));
  const answer = follow(responses[status]).content["application/json"].schema;
  if (status < 300) expectValid(strict(answer, true), response, `the answer to ${operationId}`);
  return operationId;
}

test("every request that filing makes, and the mock's answer to it, fits GitHub's description", async () => {
  const repo = new TestRepository();
  repo.commit("Start", { "a.c": "a\n", "a.bin": Buffer.from([0, 255]) });
  const merged = repo.commit("Merged (#41)", { "a.c": "b\n", "a.bin": null, "new.ll": "CHECK\n" });
  const pushed = repo.commit("Pushed", { "b.c": "b\n" });
  const exchanges = [];
  for (const [culprit, kinds] of [
    [merged, ["comment", "issue", "pull"]],
    [pushed, ["comment"]],
  ]) {
    await app.reset();
    const { github, confirm, work } = await revertableIncident(app, repo, culprit);
    for (const kind of kinds) await confirm(kind);
    github.failOnce(/POST .*(?:refs|comments)$/, "lost");
    repo.commit("Later");
    for (let round = 0; round < 3; round++) await work();
    exchanges.push(...github.exchanges);
  }
  expect([...new Set(exchanges.map(check))].sort()).toEqual([
    "git/create-blob",
    "git/create-commit",
    "git/create-ref",
    "git/create-tree",
    "issues/create",
    "issues/create-comment",
    "issues/get",
    "issues/list-comments",
    "issues/list-for-repo",
    "pulls/create",
    "pulls/get",
    "pulls/list",
    "repos/compare-commits-with-basehead",
    "repos/create-commit-comment",
    "repos/list-comments-for-commit",
  ]);
  const issue = exchanges.find(({ method, url }) => method === "POST" && url.pathname.endsWith("/issues"));
  expect(() => check({ ...issue, request: { ...issue.request, text: "" } })).toThrow(/additional properties/);
  expect(() => check({ ...issue, response: { ...issue.response, number: "1" } })).toThrow(/must be integer/);
});
