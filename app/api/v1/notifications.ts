import { atomFeed } from "@/lib/act/notify/feed";
import { testMessage } from "@/lib/act/notify/message";
import { deliver } from "@/lib/act/notify/webhook";
import { urlOf } from "@/lib/api/client";
import { addWebhook, getFeed, listWebhooks, removeWebhook, setWebhookUrl, testWebhook } from "@/lib/api/notifications";
import { linkBase } from "@/lib/config";
import { incidentsFor, readNews } from "@/lib/db/news";
import * as webhooks from "@/lib/db/webhooks";
import { UserError } from "@/lib/errors";
import { route, type Route } from "@/lib/server/route";

const FEED_LENGTH = 50;

export const notificationsRoutes: Route[] = [
  route(listWebhooks, async (_, { db }) => ({ items: await webhooks.listWebhooks(db), next: null })),

  route(addWebhook, (input, { db, request }) => webhooks.addWebhook(db, { ...input, linkBase: linkBase(request.url) })),

  route(setWebhookUrl, async ({ id, url }, { db }) => {
    await webhooks.setWebhookUrl(db, id, url);
    return { ok: true as const };
  }),

  route(testWebhook, async ({ id }, { db, request }) => {
    const { address, format } = await webhooks.readWebhook(db, id);
    if (!address) throw new UserError("conflict", "This webhook has no URL. Give it one first.");
    const failed = await deliver(address.url, format, testMessage(linkBase(request.url)));
    if (failed) throw new UserError("upstream", failed.reason);
    return { ok: true as const };
  }),

  route(removeWebhook, async ({ id }, { db }) => {
    await webhooks.readWebhook(db, id);
    await db.webhook.delete({ where: { id } });
    return { ok: true as const };
  }),

  route(getFeed, async (audience, { db, request }) => {
    const base = linkBase(request.url);
    const news = await readNews(db, { incident: await incidentsFor(db, audience) }, FEED_LENGTH);
    const headers = { "content-type": "application/atom+xml; charset=utf-8" };
    return new Response(atomFeed(news, base, base + urlOf(getFeed, audience)), { headers });
  }),
];
