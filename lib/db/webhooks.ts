import type { Audience, WebhookFormat } from "@/lib/api/notifications";
import { found } from "@/lib/errors";
import type { Db } from "./connection";

export async function listWebhooks(db: Db) {
  const include = { address: { select: { webhookId: true } } };
  const rows = await db.webhook.findMany({ include, orderBy: { id: "asc" } });
  return rows.map(({ address, ...webhook }) => ({ ...webhook, hasUrl: address !== null }));
}

export async function readWebhook(db: Db, id: number) {
  return found(await db.webhook.findUnique({ where: { id }, include: { address: true } }), `Webhook ${id}`);
}

interface NewWebhook extends Audience {
  name?: string;
  url: string;
  format: WebhookFormat;
  linkBase: string;
}

export async function addWebhook(db: Db, { url, name, ...fields }: NewWebhook) {
  const { host } = new URL(url);
  const row = await db.webhook.create({ data: { ...fields, name: name ?? host, host, address: { create: { url } } } });
  return { ...row, hasUrl: true };
}

export async function setWebhookUrl(db: Db, id: number, url: string): Promise<void> {
  await readWebhook(db, id);
  const address = { upsert: { create: { url }, update: { url } } };
  await db.webhook.update({
    where: { id },
    data: { host: new URL(url).host, address, error: null, attempts: 0, retryAt: null },
  });
}
