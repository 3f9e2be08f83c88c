import clsx from "clsx";
import type { ComponentProps } from "react";
import { Link } from "./link";

/** The main link of a `data-row`, which j and k move to. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>) {
  return (
    <Link
      plain
      data-row-link
      className={clsx("min-w-0 font-medium wrap-anywhere hover:underline", className)}
      {...props}
    />
  );
}
