import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { diagnosePaste, MAX_PASTE_BYTES } from "@/lib/api/paste";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { litOutput } from "@/lib/testing/master/logs";
import { failingTests } from "@/lib/testing/master/model";
import { MAX_DIAGNOSES } from "./paste";

const fixture = masterPerTest({ allJobs: true });
const TEST = "S :: a.ll";
const paste = (body) => fixture.instance.api(diagnosePaste, {}, { body });

async function breakBot() {
  fixture.model.build("x86", { revision: fixture.commits[0] });
  fixture.model.build("x86", { revision: fixture.commits[1], ...failingTests(TEST) });
  await fixture.watch();
  return (await fixture.instance.db.incident.findFirstOrThrow({ where: { tab: "open" } })).id;
}
const link = (rest) => `${fixture.master.url.replace(/\/$/, "")}/${rest}`;

test("a log is matched with the incident that has its cause, open or ended", async () => {
  const id = await breakBot();
  const quoted = litOutput([TEST]).replace(/^/gm, "> ");
  expect((await paste(quoted)).diagnoses).toMatchObject([
    { logId: null, incidents: [{ id, open: true, matchedBy: "signature" }] },
  ]);

  fixture.model.build("x86", { revision: fixture.commits[2] });
  await fixture.sync();
  expect((await paste(quoted)).diagnoses[0].incidents).toEqual([{ id, open: false, matchedBy: "signature" }]);
});

test("a test's name alone is a weaker match, and an unknown failure is none", async () => {
  const id = await breakBot();
  const { diagnoses } = await paste(`FAIL: ${TEST} (1 of 2)\nFAIL: S :: b.ll (2 of 2)`);
  expect(diagnoses.map(({ incidents }) => incidents)).toEqual([[{ id, open: true, matchedBy: "test" }], []]);
});

test.each([
  "#/builders/1/builds/2",
  "#builders/x86/builds/2/steps/1/logs/stdio",
  "builders/x86/builds/2",
  "api/v2/builders/1/builds/2",
])("the link %s gives the stored build's failures, and asks nobody", async (rest) => {
  const id = await breakBot();
  await fixture.master.close();
  expect(await paste(link(rest))).toMatchObject({
    links: [{ build: { builder: "x86", number: 2, incidentIds: [id] }, problem: null }],
    diagnoses: [{ failure: { kind: "assertion" }, logId: expect.any(Number), incidents: [{ id }] }],
  });
});

test("a comment whose excerpt ends before the cause gets it from the build", async () => {
  await breakBot();
  const comment = (builder) =>
    `LLVM Buildbot has detected a new failure on builder \`${builder}\` running on \`w\`.\n\nFull details are available at: ${link("#/builders/1/builds/2")}\n\n\`\`\`\nStep 2 (check) failure: check (failure)\nFAIL: ${TEST} (1 of 2)\n\`\`\``;
  expect((await paste(comment("x86"))).diagnoses).toMatchObject([{ failure: { kind: "assertion", test: TEST } }]);
  expect((await paste(comment("arm"))).links).toMatchObject([
    { build: null, problem: expect.stringContaining("ids have changed") },
  ]);
});

test("links that lead nowhere say why", async () => {
  await breakBot();
  const { links, diagnoses } = await paste(
    [link("staging/#/builders/1/builds/2"), link("#/builders/1/builds/99"), link("about")].join(" "),
  );
  expect(links.map(({ problem }) => problem)).toEqual([
    expect.stringContaining("No source"),
    expect.stringContaining("not stored"),
  ]);
  expect(diagnoses).toEqual([]);
});

test("failures past the limit are counted", async () => {
  const { diagnoses, omitted } = await paste(
    gzipSync(litOutput(Array.from({ length: MAX_DIAGNOSES + 5 }, (_, n) => `S :: ${n}.ll`))),
  );
  expect([diagnoses.length, omitted]).toEqual([MAX_DIAGNOSES, 5]);
});

test("a file that unpacks past the limit is refused", () =>
  expect(paste(gzipSync(Buffer.alloc(MAX_PASTE_BYTES + 1, "a".repeat(99_999) + "\n")))).rejects.toThrow(
    "over the limit of 64 MiB",
  ));
