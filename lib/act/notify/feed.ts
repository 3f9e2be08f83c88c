import { escape } from "es-toolkit";
import { Feed } from "feed";
import type { News } from "@/lib/db/news";
import { messageFor } from "./message";

export function atomFeed(allNews: News[], linkBase: string, selfUrl: string): string {
  const feed = new Feed({
    id: selfUrl,
    title: "botsheriff incidents",
    link: linkBase,
    feedLinks: { atom: selfUrl },
    author: { name: "botsheriff" },
    generator: "botsheriff",
    updated: new Date(Math.max(0, ...allNews.map(({ at }) => at.getTime()))),
  });
  for (const news of allNews) {
    const { title, text, url } = messageFor(news, linkBase);
    // The library writes both fields as HTML.
    const [cause = ""] = escape(text).split("\n");
    feed.addItem({
      id: `${url}#${news.event}`,
      title: `${title}: ${cause}`,
      link: url,
      date: news.at,
      content: `<pre>${escape(text)}</pre>`,
    });
  }
  return feed.atom1();
}
