import { z } from "zod";
import { endpoint } from "./endpoint";
import { byId, done, noInput, pageOf, rawResponse, text, timestamp } from "./fields";

export const webhookFormatSchema = z.enum(["json", "slack", "discord"]);

const audienceSchema = z.object({
  /** Part of the name or address of the top suspect's author, where that suspect is more likely than not. */
  author: text(200).trim().min(1).optional(),
  /** A builder's whole name. */
  bot: text(255).trim().min(1).optional(),
});

const webhookUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .pipe(text(2000))
  .refine((url) => !URL.parse(url)?.username, "must not hold a user name");

const webhookSchema = z.object({
  id: z.number(),
  name: z.string(),
  format: webhookFormatSchema,
  /** The rest of the URL is a secret. */
  host: z.string(),
  /** False after an import, until the URL is given again. */
  hasUrl: z.boolean(),
  author: z.string().nullable(),
  bot: z.string().nullable(),
  sentAt: timestamp.nullable(),
  error: z.string().nullable(),
});

export const listWebhooks = endpoint({
  method: "GET",
  path: "/webhooks",
  summary: "Every webhook, and how its last delivery went",
  role: "admin",
  input: noInput,
  output: pageOf(webhookSchema),
});

export const addWebhook = endpoint({
  method: "POST",
  path: "/webhooks",
  summary: "Send each new incident, and its ending, to a URL",
  role: "admin",
  input: audienceSchema.extend({
    name: text(100).trim().min(1).optional(),
    url: webhookUrl,
    format: webhookFormatSchema.default("json"),
  }),
  output: webhookSchema,
});

export const setWebhookUrl = endpoint({
  method: "PUT",
  path: "/webhooks/:id/url",
  summary: "Replace a webhook's URL",
  role: "admin",
  input: byId.extend({ url: webhookUrl }),
  output: done,
});

export const testWebhook = endpoint({
  method: "POST",
  path: "/webhooks/:id/test",
  summary: "Send a test message to a webhook",
  role: "admin",
  input: byId,
  output: done,
});

export const removeWebhook = endpoint({
  method: "DELETE",
  path: "/webhooks/:id",
  summary: "Remove a webhook",
  role: "admin",
  input: byId,
  output: done,
});

export const getFeed = endpoint({
  method: "GET",
  path: "/feed.atom",
  summary: "An Atom feed of regressions and their endings",
  role: "reader",
  input: audienceSchema,
  output: rawResponse,
  produces: "application/atom+xml",
});

export type Audience = z.infer<typeof audienceSchema>;
export type Webhook = z.infer<typeof webhookSchema>;
export type WebhookFormat = z.infer<typeof webhookFormatSchema>;
