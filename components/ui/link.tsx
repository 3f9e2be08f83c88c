import clsx from "clsx";
import { ArrowUpRight } from "lucide-react";
import NextLink from "next/link";
import type { ComponentProps } from "react";

/** `plain` leaves the look to the caller. Nothing is prefetched: a page may hold thousands of links. */
export function Link({ plain, className, ...props }: ComponentProps<typeof NextLink> & { plain?: boolean }) {
  return <NextLink prefetch={false} className={clsx(!plain && "link", className)} {...props} />;
}

type ExternalLinkProps = Omit<ComponentProps<"a">, "href"> & { href: string | null | undefined; plain?: boolean };

/** Addresses come from masters and logs, so anything but http(s) stays text. */
export function ExternalLink({ href, plain, className, children, ...props }: ExternalLinkProps) {
  if (!href || !/^https?:\/\//i.test(href)) return <span className={className}>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer" className={clsx(!plain && "link", className)} {...props}>
      {children}
      {!plain && <ArrowUpRight aria-hidden className="inline size-3 align-[-1px]" />}
    </a>
  );
}
