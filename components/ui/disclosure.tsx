"use client";

import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

/** Folded content, which is not rendered until it is opened. */
export function Disclosure({
  title,
  startOpen = false,
  children,
}: {
  title: ReactNode;
  startOpen?: boolean;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(startOpen);
  return (
    <details open={startOpen} className="min-w-0" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="caption flex min-h-6 w-fit list-none items-center gap-1 hover:text-ink">
        <ChevronRight aria-hidden className={`size-3.5 shrink-0 ${open ? "rotate-90" : ""}`} />
        {title}
      </summary>
      {open && <div className="flex flex-col gap-2 pt-1">{children}</div>}
    </details>
  );
}
