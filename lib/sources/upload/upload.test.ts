import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { getBuild } from "@/lib/api/builds";
import { getIncident, listIncidents } from "@/lib/api/incidents";
import { getPatterns, setPatterns } from "@/lib/api/patterns";
import { addUploadSource, uploadBuild } from "@/lib/api/uploads";
import { parseText } from "@/lib/parse";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";

const instance = instancePerTest();
const fixture = (name) => readFileSync(new URL(name, import.meta.url));
const OFFLOAD = [
  "test_map.c.o: FAIL. exit code: 134",
  "omptarget message: explicit extension not allowed",
  "omptarget fatal error 1: failure of target construct",
].join("\n");

let commits;
beforeEach(async () => {
  const repository = new TestRepository();
  commits = ["one", "two", "three"].map((name) => repository.commit(name, { [`${name}.c`]: name }));
  await instance.api(addUploadSource, { repository: repository.dir });
});

const send = (body, fields = {}) =>
  instance.api(uploadBuild, { builder: "nightly", revision: commits[1], ...fields }, { body });
async function stored(receipt) {
  const { buildId } = await receipt;
  await instance.finishWork();
  return instance.api(getBuild, { id: buildId });
}

test("a pass and a failure at the next commit blame that commit", async () => {
  await send("test_map.c.o: PASS. exit code: 0", { revision: commits[0], result: "success" });
  await stored(send(OFFLOAD, { revision: commits[1].slice(0, 9), result: "failure" }));
  const { items } = await instance.api(listIncidents, {});
  const incident = await instance.api(getIncident, { id: items[0].id });
  expect(items).toHaveLength(1);
  expect(JSON.stringify(incident)).toContain("explicit extension not allowed");
  expect(await instance.db.incident.findUnique({ where: { id: items[0].id } })).toMatchObject({
    suspectSha: commits[1],
  });
});

test.each([
  ["lit.json", "lit-json"],
  ["resultdb.json", "resultdb"],
  ["xunit.xml", "xunit"],
])("%s gives the failures of the log of the same run", async (name, format) => {
  const receipt = await send(fixture(`fixtures/${name}`));
  const { failures, steps } = await stored(receipt);
  const fromLog = parseText(fixture("../../parse/fixtures/generated/lit-internal-shell.log").toString()).failures;
  const essentials = (list) => list.map(({ stableTest, signature }) => `${stableTest} ${signature}`).sort();
  expect(receipt).toMatchObject({ format, result: "failure" });
  expect(essentials(failures)).toEqual(essentials(fromLog));
  expect(steps).toMatchObject([{ ranToEnd: true }]);
});

test("xunit names are those of lit and googletest", async () => {
  const failing = (className, name, text) =>
    `<testcase classname="${className}" name="${name}"><failure>${text}</failure></testcase>`;
  const report = `<testsuites>
    <testsuite name="U-Unit">${failing("U-Unit.ADT/_/ADTTests/A", "One", "Script:\n--\nt --gtest_filter=A.One\n--\nT.cpp:4\nValue of: a &lt; b")}</testsuite>
    <testsuite name="libc++-cfg-in">${failing("libc++-cfg-in.std/alg_sort", "a.pass.cpp", "cc /t/std/alg.sort/a.pass.cpp")}</testsuite>
    <testsuite name="B">${failing("B", "Two", "T.cpp:9\nValue of: ok")}<testcase name="C"><skipped/></testcase></testsuite></testsuites>`;
  expect((await stored(send(report))).failures).toMatchObject([
    { stableTest: "U-Unit :: ADT/./ADTTests/A/One", kind: "gtest", message: "Value of: a < b" },
    { stableTest: "libc++.cfg.in :: std/alg.sort/a.pass.cpp" },
    { stableTest: "B.Two", kind: "gtest", line: 9 },
  ]);
});

test("sending it again stores it once, also at the same time, compressed or as UTF-16", async () => {
  const bodies = [OFFLOAD, OFFLOAD, gzipSync(OFFLOAD), Buffer.from(`\uFEFF${OFFLOAD}`, "utf16le")];
  const receipts = await Promise.all(bodies.map((body) => send(body, { result: "failure" })));
  expect(receipts.map(({ duplicate }) => duplicate).sort()).toEqual([false, true, true, true]);
  expect([await instance.db.build.count(), await instance.db.log.count()]).toEqual([1, 1]);
});

test("another run of the same commit is another build", async () => {
  await send(OFFLOAD, { result: "failure" });
  expect(await send(OFFLOAD, { result: "failure", time: "2026-01-31T12:00:00Z" })).toMatchObject({
    number: 2,
    duplicate: false,
  });
  expect(await send(OFFLOAD, { result: "failure", builder: "weekly" })).toMatchObject({ number: 1, duplicate: false });
  await expect(send(OFFLOAD, { result: "failure", number: 2 })).rejects.toThrow("already has a build 2");
});

test("an upload whose storing was interrupted is finished when it is sent again", async () => {
  const { buildId } = await send(OFFLOAD, { result: "failure" });
  await instance.db.step.deleteMany();
  await instance.db.build.update({ where: { id: buildId }, data: { state: "listed" } });
  expect(await stored(send(OFFLOAD, { result: "failure" }))).toMatchObject({
    id: buildId,
    failures: [{ kind: "offload" }],
  });
});

test("secrets are not stored", async () => {
  const { failures } = await stored(
    send("fatal: unable to access 'https://bot:hunter2@example.com/r.git'", { result: "failure" }),
  );
  expect(failures[0].message).toMatch(/^fatal: unable to access (?!.*hunter2)/);
});

test.each([
  ["a log without a result", OFFLOAD, {}, "give the result"],
  ["a branch for a revision", OFFLOAD, { revision: "main", result: "failure" }, "revision: must be"],
  ["a report that is cut off", fixture("fixtures/lit.json").subarray(0, 9000), {}, "cut off"],
  ["XML that is cut off", fixture("fixtures/xunit.xml").subarray(0, 9000), {}, "xunit report cannot be read"],
  ["other JSON", '{"tests": [{"id": 1}]}', {}, "neither lit's name"],
  ["a report without tests", '{"tests": []}', {}, "no tests"],
  ["a success with failures", fixture("fixtures/lit.json"), { result: "success" }, "35 of the report's tests failed"],
  ["damaged gzip", gzipSync(OFFLOAD).subarray(0, 40), { result: "failure" }, "gzip data is damaged"],
  ["an unknown source", OFFLOAD, { source: "nowhere", result: "failure" }, "not found"],
])("%s is refused, and nothing is stored", async (_, body, fields, reason) => {
  await expect(send(body, fields)).rejects.toThrow(reason);
  expect(await instance.db.build.count()).toBe(0);
});

test("with two repositories, the source has to be named", async () => {
  const other = new TestRepository();
  const revision = other.commit("one");
  await instance.api(addUploadSource, { repository: other.dir, name: "other" });
  await expect(send(OFFLOAD, { result: "failure" })).rejects.toThrow('one of the sources "uploads", "other"');
  expect(await stored(send(OFFLOAD, { result: "failure", source: "other", revision }))).toMatchObject({
    source: { name: "other" },
  });
});

test("new patterns apply to the logs that are stored", async () => {
  const receipt = send("License server refused checkout", { result: "failure" });
  expect((await stored(receipt)).failures).toMatchObject([{ recognised: false }]);
  const patterns = [{ contains: "License server", kind: "infra" }];
  await instance.api(setPatterns, { patterns });
  expect((await stored(receipt)).failures).toMatchObject([{ recognised: true, kind: "infra" }]);
  await expect(instance.api(setPatterns, { patterns: [{ contains: "License", regex: "(" }] })).rejects.toThrow(
    "patterns.0.regex",
  );
  expect(await instance.api(getPatterns, {})).toEqual({ patterns });
});
