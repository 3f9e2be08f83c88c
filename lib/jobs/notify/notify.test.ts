import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { addWebhook, getFeed, listWebhooks, testWebhook } from "@/lib/api/notifications";
import { instancePerTest } from "@/lib/testing/instance";
import { drainJobs } from "../drain";
import { notifyJobs } from ".";

const instance = instancePerTest();
const HOSTILE = "<!channel> @everyone ``` <img src=x> ]]> \u001b[31m [a](http://b.invalid)";
let receiver, received, answer;

beforeAll(async () => {
  receiver = createServer(async (request, response) => {
    const body = await json(request);
    if (answer.status === 200) received.push({ path: request.url, body });
    response.writeHead(answer.status, answer.headers).end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
});
afterAll(() => receiver.close());

beforeEach(async () => {
  [received, answer] = [[], { status: 200 }];
  const commit = { sha: "a".repeat(40), subject: "Fold it", body: "", files: [], time: new Date() };
  await instance.db.repository.create({
    data: {
      location: "none",
      branches: { create: { name: "main" } },
      commits: { create: { ...commit, authorName: "author-1", authorEmail: "author-1@example.com" } },
      sources: {
        create: {
          name: "bots",
          kind: "upload",
          branch: "main",
          builders: { create: [{ name: "asan" }, { name: "arm" }] },
        },
      },
    },
  });
});

const hook = (path, fields = {}) =>
  instance.api(addWebhook, { url: `http://127.0.0.1:${receiver.address().port}/${path}`, ...fields });
const update = (id, data) => instance.db.incident.update({ where: { id }, data });
const end = (id, quiet = false) =>
  update(id, { tab: "ended", status: "Reverted", endedAt: new Date(), events: { create: { kind: "ended", quiet } } });
const blamed = (suspectProbability) => ({
  suspectSha: "a".repeat(40),
  suspectAuthor: "author-1 <author-1@example.com>",
  suspectProbability,
});

async function open(fields = {}, quiet = false) {
  const data = { branchId: 1, tab: "open", message: "it broke", builderIds: [1], ...fields };
  return (await instance.db.incident.create({ data: { ...data, events: { create: { kind: "opened", quiet } } } })).id;
}

async function told() {
  await drainJobs(instance, notifyJobs);
  return received.splice(0).map(({ path, body }) => `${path} ${body.id}`);
}

test("an incident is told once when it opens and once when it ends", async () => {
  await hook("all");
  const id = await open();
  expect(await told()).toEqual([`/all incident-${id}-opened`]);
  await update(id, { builderIds: [1, 2], ...blamed(0.95) });
  expect(await told()).toEqual([]);
  await end(id);
  expect(await told()).toEqual([`/all incident-${id}-ended`]);
  expect(await told()).toEqual([]);
});

test("flakes, backfills, and what opened before the webhook are told to nobody", async () => {
  const earlier = await open();
  await instance.db.incidentEvent.updateMany({ data: { at: new Date(0) } });
  await hook("all");
  await open({ tab: "flaky", class: "flaky" });
  const backfilled = await open({}, true);
  await end(earlier);
  await end(backfilled);
  expect(await told()).toEqual([]);
});

test("an author hears only once their commit is likely, and a bot's owner once it fails there", async () => {
  await hook("author", { author: "AUTHOR-1@" });
  await hook("wildcard", { author: "%" });
  await hook("bot", { bot: "arm" });
  const id = await open(blamed(0.3));
  expect(await told()).toEqual([]);
  await update(id, blamed(0.8));
  expect(await told()).toEqual([`/author incident-${id}-opened`]);
  await update(id, { builderIds: [1, 2] });
  expect(await told()).toEqual([`/bot incident-${id}-opened`]);
});

test("two incidents that are merged end once", async () => {
  await hook("all");
  const [first, second] = [await open(), await open()];
  expect(await told()).toHaveLength(2);
  await update(first, { tab: null, mergedIntoId: second });
  await end(second);
  expect(await told()).toEqual([`/all incident-${second}-ended`]);
});

test("a refused delivery waits as long as asked, is then sent, and never shows the URL", async () => {
  await hook("secret-path");
  const id = await open();
  answer = { status: 429, headers: { "retry-after": "600" } };
  expect(await told()).toEqual([]);
  const { items } = await instance.api(listWebhooks, {});
  expect(items[0].error).toMatch(/answered 429/);
  expect(JSON.stringify(items)).not.toContain("secret-path");
  expect((await instance.db.webhook.findFirst()).retryAt - Date.now()).toBeGreaterThan(300_000);

  answer = { status: 200 };
  await instance.db.webhook.updateMany({ data: { retryAt: new Date() } });
  expect(await told()).toEqual([`/secret-path incident-${id}-opened`]);
});

test("a redirect is reported, not followed", async () => {
  const { id } = await hook("moved");
  answer = { status: 307, headers: { location: "/elsewhere" } };
  await expect(instance.api(testWebhook, { id })).rejects.toThrow(/answered 307/);
});

test("text from a log stays text in Slack and Discord", async () => {
  await hook("slack", { format: "slack" });
  await hook("discord", { format: "discord" });
  await open({ message: HOSTILE });
  await drainJobs(instance, notifyJobs);
  const [slack, discord] = received.map(({ body }) => body);
  expect([slack.text, slack.blocks[0].text.text]).toEqual([
    "Incident 1 opened",
    "*<http://localhost/incidents/1|Incident 1 opened>*",
  ]);
  expect(slack.blocks[1].elements[0].elements).toEqual([{ type: "text", text: expect.stringContaining("<!channel>") }]);
  expect(discord.allowed_mentions).toEqual({ parse: [] });
  expect(discord.embeds[0].description).toMatch(/^```\n[^`]*@everyone[^`]*\n```$/);
});

test("the feed is well-formed, filtered, and has markup as text", async () => {
  await end(await open({ message: HOSTILE, ...blamed(0.9) }));
  await open({ builderIds: [2] });
  await open({ tab: "flaky", class: "flaky" });
  const entries = async (audience) => {
    const xml = await (await instance.api(getFeed, audience)).text();
    expect(XMLValidator.validate(xml)).toBe(true);
    return new XMLParser({ isArray: (name) => name === "entry" }).parse(xml).feed.entry;
  };
  expect((await entries({})).map(({ id }) => id.replace(/.*\//, ""))).toEqual(["2#opened", "1#ended", "1#opened"]);
  expect(await entries({ bot: "arm" })).toHaveLength(1);
  const [ended] = await entries({ author: "author-1" });
  expect(ended.title + ended.content).toContain("&lt;img src=x&gt;");
  expect(ended.title + ended.content).not.toContain("<img");
});
