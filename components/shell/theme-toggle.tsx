"use client";

import { Moon, Sun, SunMoon } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/components/ui/button";
import { THEME_COOKIE, type Theme } from "./theme";

const ICONS = { system: SunMoon, light: Sun, dark: Moon };
const NEXT = { system: "light", light: "dark", dark: "system" } as const;
const YEAR_SECONDS = 365 * 24 * 3600;

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

export function ThemeToggle({ initial }: { initial: Theme }) {
  const [theme, setTheme] = useState(initial);
  const next = NEXT[theme];
  return (
    <IconButton
      icon={ICONS[theme]}
      label={`Theme: ${theme}. Change to ${next}`}
      onClick={() => {
        apply(next);
        setTheme(next);
      }}
    />
  );
}
