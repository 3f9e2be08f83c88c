import { messageFor } from "@/lib/act/notify/message";
import { deliver } from "@/lib/act/notify/webhook";
import { linkBase } from "@/lib/config";
import type { Db } from "@/lib/db/connection";
import type { Webhook } from "@/lib/db/generated/client";
import { readNews } from "@/lib/db/news";
import { overtakenNotices, recordTold, settleOvertakenNotices, untoldEvents } from "@/lib/db/notices";
import type { Job } from "../job";

const BATCH = 100;
const pauseMs = (attempts: number): number => Math.min(5000 * 2 ** attempts, 3_600_000);

async function hasWork(db: Db, webhook: Webhook): Promise<boolean> {
  const untold = await db.incidentEvent.count({ where: await untoldEvents(db, webhook), take: 1 });
  return untold + (await db.notice.count({ where: overtakenNotices(webhook.id), take: 1 })) > 0;
}

const notifyJob: Job = {
  name: "notify",
  concurrency: 2,
  async due({ db }) {
    const webhooks = await db.webhook.findMany({
      where: { address: { isNot: null }, OR: [{ retryAt: null }, { retryAt: { lte: new Date() } }] },
    });
    const waiting = await Promise.all(webhooks.map((webhook) => hasWork(db, webhook)));
    return webhooks.filter((_, index) => waiting[index]).map(({ id }) => id);
  },
  async run({ db, signal }, id) {
    const webhook = await db.webhook.findUnique({ where: { id }, include: { address: true } });
    if (!webhook?.address) return;
    await settleOvertakenNotices(db, id);
    for (const news of (await readNews(db, await untoldEvents(db, webhook), BATCH)).reverse()) {
      signal.throwIfAborted();
      const failed = await deliver(webhook.address.url, webhook.format, messageFor(news, linkBase(webhook.linkBase)));
      if (failed) {
        const retryAt = failed.retryAt ?? new Date(Date.now() + pauseMs(webhook.attempts));
        await db.webhook.update({ where: { id }, data: { error: failed.reason, attempts: { increment: 1 }, retryAt } });
        return;
      }
      await recordTold(db, id, news);
      await db.webhook.update({ where: { id }, data: { sentAt: new Date(), error: null, attempts: 0, retryAt: null } });
    }
  },
};

export const notifyJobs: Job[] = [notifyJob];
