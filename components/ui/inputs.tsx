import clsx from "clsx";
import { Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={clsx("control", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea className={clsx("control w-full", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">) {
  return <select className={clsx("control", className)} {...props} />;
}

export function Checkbox({ label, ...props }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className="inline-flex min-h-6 items-center gap-2">
      <input type="checkbox" className="size-3.5 shrink-0 accent-accent" {...props} />
      {label}
    </label>
  );
}

/** The field that `/` moves to. */
export function SearchInput({ label, className, ...props }: ComponentProps<"input"> & { label: string }) {
  return (
    <span className={clsx("relative inline-flex max-w-full items-center", className)}>
      <Search aria-hidden className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} data-page-search className="w-full pl-8" {...props} />
    </span>
  );
}

/** Labels the one control inside it. */
export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label className="flex flex-col gap-1">
        <span className="font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}
