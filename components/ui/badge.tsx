import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { TONE_GROUND, TONE_TEXT, type Tone } from "./tone";

type BadgeProps = ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = "neutral", icon: Icon, className, children, ...props }: BadgeProps) {
  return (
    <span
      className={clsx(
        "inline-flex max-w-full shrink-0 items-center gap-1 rounded px-1.5 py-px font-sans text-xs font-medium",
        tone === "neutral" && "inset-ring inset-ring-line",
        TONE_GROUND[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3 shrink-0" />}
      {children}
    </span>
  );
}

export function Kbd({ children }: { children: string }) {
  return <kbd className="rounded border border-line-strong px-1 font-sans text-xs text-muted">{children}</kbd>;
}
