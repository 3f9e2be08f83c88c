import clsx from "clsx";

export const tabClass = clsx(
  "flex min-h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent px-1.5 sm:px-2.5 font-medium whitespace-nowrap",
  "text-muted -outline-offset-2 hover:text-ink",
  "aria-selected:border-accent aria-selected:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink",
);
