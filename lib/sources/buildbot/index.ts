import { createParser } from "eventsource-parser";
import { z } from "zod";
import type { SourceAdapter, SourceClient } from "../adapter";
import { poll } from "./follow";
import { read } from "./read";
import { getBuilders } from "./rest";

/** The master sends no keep-alives, so a silent connection is opened again in case it has died. */
const MAX_SILENCE_SECONDS = 240;

const newsSchema = z.object({ key: z.tuple([z.literal("builds"), z.string(), z.enum(["new", "finished"])]) });

/** Events cannot be resumed and lack properties, so they only say when to poll. */
async function listen({ http }: SourceClient, onNews: () => Promise<void>): Promise<void> {
  const news: unknown[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "handshake" || newsSchema.safeParse(JSON.parse(data)).success) news.push(event);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of http.events("sse/listen/builds/*/*", MAX_SILENCE_SECONDS)) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    if (news.splice(0).length > 0) await onNews();
  }
}

export const buildbotAdapter: SourceAdapter = {
  // Its pages are told apart by their fragment.
  rootOf: ({ origin, pathname }) =>
    new URL(origin + pathname.replace(/(?:\/api\/v2(?:\/.*)?|\/index\.html|\/)?$/, "/")),
  check: async ({ http }) => ({ builders: (await getBuilders(http)).length }),
  poll,
  read,
  listen,
};
