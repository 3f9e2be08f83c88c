import clsx from "clsx";
import type { ComponentProps } from "react";

/** Styles its plain thead, tr, th and td, and scrolls sideways where the screen is too narrow. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={clsx("data-table", className)} {...props} />
    </div>
  );
}
