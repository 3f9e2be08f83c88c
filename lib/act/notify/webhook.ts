import ky, { TimeoutError } from "ky";
import type { WebhookFormat } from "@/lib/api/notifications";
import { messageOf } from "@/lib/errors";
import { version } from "@/lib/package";
import { retryAfterIn } from "@/lib/sources/http";
import type { Message } from "./message";

const TIMEOUT_SECONDS = 15;

/** In each, quoted text can neither mention anyone nor become a link or markup. */
const BODIES: Record<WebhookFormat, (message: Message) => object> = {
  json: ({ news, ...message }) => ({ ...message, event: "test", ...news }),
  slack: ({ title, text, url }) => ({
    text: title,
    blocks: [
      { type: "section", text: { type: "mrkdwn", text: `*<${url}|${title}>*` } },
      { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] },
    ],
  }),
  discord: ({ title, text, url }) => ({
    // Discord has no escape inside a code block, so a backtick becomes its look-alike.
    embeds: [{ title, url, description: `\`\`\`\n${text.replaceAll("`", "ˋ")}\n\`\`\`` }],
    allowed_mentions: { parse: [] },
  }),
};

/** Its reason never holds the URL. */
export interface Undelivered {
  reason: string;
  retryAt?: Date;
}

/** One attempt. Null means that it was delivered. */
export async function deliver(url: string, format: WebhookFormat, message: Message): Promise<Undelivered | null> {
  const { host } = new URL(url);
  try {
    const response = await ky.post(url, {
      json: BODIES[format](message),
      headers: { "user-agent": `botsheriff/${version}` },
      timeout: TIMEOUT_SECONDS * 1000,
      redirect: "manual",
      throwHttpErrors: false,
    });
    await response.body?.cancel();
    return response.ok ? null : { reason: `${host} answered ${response.status}.`, retryAt: retryAfterIn(response) };
  } catch (error) {
    if (error instanceof TimeoutError) return { reason: `${host} did not answer within ${TIMEOUT_SECONDS} s.` };
    return { reason: `${host} cannot be reached: ${messageOf(error instanceof Error ? error.cause : null)}.` };
  }
}
