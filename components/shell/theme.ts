/** A cookie, so that the server sends the page in the right colours and nothing flashes. */
export const THEME_COOKIE = "botsheriff-theme";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export function themeOf(value: string | undefined): Theme {
  return THEMES.find((theme) => theme === value) ?? "system";
}
