import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_GROUND, TONE_TEXT, type Tone } from "./tone";

interface TimelineItemProps {
  icon: LucideIcon;
  tone?: Tone;
  children: ReactNode;
}

/** An `li` with a mark, joined by a line to the next. */
export function TimelineItem({ icon: Icon, tone = "neutral", children }: TimelineItemProps) {
  return (
    <li className="group flex gap-2.5">
      <span aria-hidden className="flex flex-col items-center">
        <span className={clsx("grid size-5.5 place-items-center rounded-full", TONE_GROUND[tone], TONE_TEXT[tone])}>
          <Icon className="size-3" />
        </span>
        <span className="w-px flex-1 bg-line-strong group-last:hidden" />
      </span>
      <div className="min-w-0 flex-1 pb-3 wrap-anywhere group-last:pb-0">{children}</div>
    </li>
  );
}
