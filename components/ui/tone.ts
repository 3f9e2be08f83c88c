/** `bad` is only for what is broken. */
export type Tone = "neutral" | "accent" | "good" | "warn" | "bad" | "flaky";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
  flaky: "text-flaky",
};

export const TONE_GROUND: Record<Tone, string> = {
  neutral: "bg-sunken",
  accent: "bg-accent-soft",
  good: "bg-good-soft",
  warn: "bg-warn-soft",
  bad: "bg-bad-soft",
  flaky: "bg-flaky-soft",
};
