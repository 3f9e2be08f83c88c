import type { News } from "@/lib/db/news";
import { shortSha } from "@/lib/triage/commit";
import { percent } from "@/lib/triage/figures";
import { ACTION_LABELS } from "@/lib/triage/verdict";

export interface Message {
  /** The same on every delivery, so that a receiver can drop a repeat. */
  id: string;
  /** Our own words only. */
  title: string;
  /** Plain text that quotes logs and commits. */
  text: string;
  url: string;
  news: News | null;
}

const MAX_LINE = 300;

function oneLine(text: string): string {
  const characters = [...text.replace(/[\p{Cc}\s\uFFFE\uFFFF]+/gu, " ")];
  return characters.length > MAX_LINE ? `${characters.slice(0, MAX_LINE - 1).join("")}…` : characters.join("");
}

const andMore = (count: number): string => (count > 0 ? ` and ${count} more` : "");

function describeSuspect({ suspect }: News): string {
  if (!suspect) return "Suspect: not sure yet";
  const { sha, subject, author, probability } = suspect;
  return `Suspect (${percent(probability)}): ${shortSha(sha)} by ${author}: ${subject}`;
}

export function messageFor(news: News, linkBase: string): Message {
  const { event, incidentId, cause, bots, botCount, testCount } = news;
  const lines = [
    `${cause.kind}: ${cause.message}`,
    ...(cause.test ? [`Test: ${cause.test}${andMore(testCount - 1)}`] : []),
    `Bots: ${bots.join(", ")}${andMore(botCount - bots.length)}`,
    ...(event === "opened" ? [describeSuspect(news), `Next step: ${ACTION_LABELS[news.nextStep]}`] : [news.status]),
  ];
  return {
    id: `incident-${incidentId}-${event}`,
    title: `Incident ${incidentId} ${event}`,
    text: lines.map(oneLine).join("\n"),
    url: `${linkBase}/incidents/${incidentId}`,
    news,
  };
}

export function testMessage(linkBase: string): Message {
  return { id: "test", title: "A test from botsheriff", text: "This webhook works.", url: linkBase, news: null };
}
