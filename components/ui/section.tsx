import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

export function Card({ className, ...props }: ComponentProps<"div">) {
  return <div className={clsx("min-w-0 rounded-lg border bg-surface", className)} {...props} />;
}

interface Titled {
  title: ReactNode;
  /** Quiet text beside or below the title. */
  hint?: ReactNode;
  actions?: ReactNode;
}

type SectionProps = Omit<ComponentProps<"section">, "title"> &
  Titled & {
    /** No padding, for a table or list that runs to the edges. */
    flush?: boolean;
  };

/** A card with a heading, which also names it as a region. */
export function Section({ title, hint, actions, flush, className, children, ...props }: SectionProps) {
  const heading = useId();
  return (
    <section aria-labelledby={heading} className={clsx("min-w-0 rounded-lg border bg-surface", className)} {...props}>
      <div className="flex min-h-10 flex-wrap items-center gap-x-2 gap-y-1 border-b px-3 py-1">
        <h2 id={heading} className="font-semibold wrap-anywhere">
          {title}
        </h2>
        {hint && <span className="min-w-0 text-xs wrap-anywhere text-muted">{hint}</span>}
        {actions && <div className="ml-auto flex max-w-full flex-wrap items-center gap-1.5">{actions}</div>}
      </div>
      <div className={clsx(!flush && "flex flex-col gap-3 p-3")}>{children}</div>
    </section>
  );
}

/** The page's one h1. */
export function PageHeader({ title, hint, actions }: Titled) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
      <div className="min-w-0">
        <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {hint && <div className="wrap-anywhere text-muted">{hint}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}
