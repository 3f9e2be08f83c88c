import pg from "pg";
import { expect, test, vi } from "vitest";
import { instancePerTest } from "@/lib/testing/instance";
import { shareReplies } from "./shared-replies";

const instance = instancePerTest();

function asker() {
  const share = shareReplies(instance.pool);
  const read = vi.fn(() => instance.db.setting.count());
  const ask = (path = "/a", headers = {}) => share(new Request(`http://localhost${path}`, { headers }), read);
  return { read, ask };
}

/** Other tests write to the same PostgreSQL server, and each of their commits is a new snapshot. */
const onceUndisturbed = (check) => vi.waitFor(check, { timeout: 120_000 });

test("readers who ask the same share one answer, unless they ask for a fresh one", () =>
  onceUndisturbed(async () => {
    const { read, ask } = asker();
    const replies = await Promise.all([ask(), ask()]);
    replies.push(await ask());
    expect(await Promise.all(replies.map((reply) => reply.json()))).toEqual([0, 0, 0]);
    expect(read).toHaveBeenCalledTimes(1);
    await ask("/b");
    await ask("/a", { "cache-control": "no-cache" });
    expect(read).toHaveBeenCalledTimes(3);
  }));

test("a write by another process shows in the very next answer", async () => {
  const { ask } = asker();
  const other = new pg.Client(instance.databaseUrl);
  await other.connect();
  for (let written = 1; written <= 5; written++) {
    const etag = (await ask()).headers.get("etag");
    expect((await ask("/a", { "if-none-match": etag })).status).toBe(304);
    await other.query(`INSERT INTO "Setting" VALUES ($1, '1')`, [`key ${written}`]);
    expect(await (await ask("/a", { "if-none-match": etag })).json()).toBe(written);
  }
  await other.end();
});

test("an error is not kept", async () => {
  const { read, ask } = asker();
  read.mockRejectedValueOnce(new Error("away"));
  await expect(ask()).rejects.toThrow("away");
  expect(await (await ask()).json()).toBe(0);
});
