import type { Bot } from "@/lib/api/bots";

/** Each bot trails the tip a little while it builds; this many commits is worth a look. */
const BEHIND_COMMITS = 50;

export const isBehind = ({ behindTip, retired }: Bot) => !retired && (behindTip ?? 0) >= BEHIND_COMMITS;

export const VIEWS = {
  all: { title: "All", shows: ({ retired }: Bot) => !retired },
  red: { title: "Red", shows: ({ status, retired }: Bot) => status === "red" && !retired },
  new: { title: "New failures", shows: ({ failures, retired }: Bot) => failures.new > 0 && !retired },
  offline: { title: "Offline", shows: ({ online, retired }: Bot) => online === false && !retired },
  stale: { title: "Stale", shows: ({ staleReason, retired }: Bot) => staleReason !== null && !retired },
  behind: { title: "Behind the tip", shows: isBehind },
  retired: { title: "Retired", shows: ({ retired }: Bot) => retired },
};

export type View = keyof typeof VIEWS;
export const VIEW_NAMES = Object.keys(VIEWS) as View[];

export const FACETS = [
  { name: "tag", all: "All tags", valuesOf: (bot: Bot) => bot.tags },
  { name: "platform", all: "All platforms", valuesOf: (bot: Bot) => (bot.platform ? [bot.platform] : []) },
  { name: "source", all: "All sources", valuesOf: (bot: Bot) => [bot.source.name] },
] as const;

export type Filters = Record<"q" | (typeof FACETS)[number]["name"], string>;

export function passes(bot: Bot, filters: Filters): boolean {
  const text = [bot.name, bot.cause?.message, bot.cause?.test].join("\n").toLowerCase();
  const words = filters.q.toLowerCase().split(/\s+/);
  return (
    words.every((word) => text.includes(word)) &&
    FACETS.every(({ name, valuesOf }) => !filters[name] || valuesOf(bot).includes(filters[name]))
  );
}

export const botsWith = (filter: Partial<Filters>) => `/bots?${new URLSearchParams(filter)}`;
