import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_GROUND, TONE_TEXT, type Tone } from "./tone";

const ICONS: Partial<Record<Tone, LucideIcon>> = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "neutral", icon, action, children }: NoticeProps) {
  const Icon = icon ?? ICONS[tone] ?? Info;
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex items-start gap-2 rounded-md px-3 py-2", TONE_GROUND[tone])}
    >
      <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
      {action && <div className="-my-0.75 flex shrink-0">{action}</div>}
    </div>
  );
}
