const printable = (text: string): string => text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "");

const longestTicks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** A Markdown block that the text cannot close. GitHub makes no link or mention of what is inside. */
export function fenced(text: string, language = "text"): string {
  const clean = printable(text);
  const fence = "`".repeat(Math.max(3, longestTicks(clean) + 1));
  return `${fence}${language}\n${clean}\n${fence}`;
}

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

/** A Markdown code span that the text cannot close. */
export function inlineCode(text: string): string {
  const line = oneLine(text) || "?";
  const ticks = "`".repeat(longestTicks(line) + 1);
  return line.includes("`") ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export const withoutMentions = (text: string): string => text.replace(/(?<![a-z\d])@(?=[a-z\d])/gi, "@ ");

/** Titles and commit messages have no fences: there, GitHub takes `@name` for a person and `#3` for an issue. */
export const defused = (text: string): string =>
  withoutMentions(printable(text)).replace(/(#|\bGH-|\/(?:issues|pull)\/)(?=\d)/gi, "$1 ");

/** For a commit message: indented, so that no line reads as a trailer. */
export const indented = (text: string): string => defused(text).replace(/^(?=.)/gm, "    ");

/** A link's target that cannot end its parentheses; null unless it is a web address without credentials. */
export function safeUrl(url: string | null): string | null {
  const parsed = url !== null && URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) return null;
  return parsed.href.replace(/[()[\]\\@]/g, (character) =>
    parsed.host.includes(character) ? character : `%${character.charCodeAt(0).toString(16)}`,
  );
}
