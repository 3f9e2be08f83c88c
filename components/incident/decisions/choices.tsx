import type { ComponentProps, ReactNode } from "react";

/** A scrolling list of radio buttons or check boxes. */
export function Choices({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} className="relative max-h-72 divide-y overflow-y-auto rounded-md border">
      {children}
    </div>
  );
}

export function Choice({ children, ...props }: ComponentProps<"input">) {
  return (
    <label className="flex cursor-pointer items-start gap-2 px-2.5 py-1.5 hover:bg-sunken has-checked:bg-accent-soft">
      <input className="mt-0.75 size-3.5 shrink-0 accent-accent" {...props} />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </label>
  );
}
