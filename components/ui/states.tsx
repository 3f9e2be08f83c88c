"use client";

import { Inbox, LoaderCircle, SearchX, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { UserError } from "@/lib/errors";
import { Button } from "./button";
import { Link } from "./link";
import { Notice } from "./notice";

export function Loading({ what }: { what: string }) {
  return (
    <p role="status" aria-busy className="flex items-center justify-center gap-2 p-8 text-muted">
      <LoaderCircle aria-hidden className="size-4 motion-safe:animate-spin" />
      Loading {what}…
    </p>
  );
}

/** `children` say what to do about it. */
export function Empty({
  icon: Icon = Inbox,
  title,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-col items-center gap-1 px-4 py-10 text-center">
      <Icon aria-hidden className="mb-1 size-6 text-muted" />
      <p className="text-base font-medium wrap-anywhere">{title}</p>
      {children && <div className="max-w-prose wrap-anywhere text-muted">{children}</div>}
    </div>
  );
}

export function NotFound({ title }: { title: string }) {
  return (
    <Empty icon={SearchX} title={title}>
      Check the address, <Link href="/search">search for it</Link>, or see <Link href="/">what is broken now</Link>.
    </Empty>
  );
}

/** fetch rejects with a TypeError when nothing answers. */
export const isUnreachable = (error: unknown): boolean => error instanceof TypeError;

function explain(error: Error): string {
  return isUnreachable(error) ? "The server does not answer. Check that botsheriff is running." : error.message;
}

/** Why an action failed; nothing while there is no error. */
export function ErrorNotice({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{explain(error)}</Notice>;
}

interface QueryProps<Data> {
  query: { data: Data | undefined; error: Error | null; errorUpdateCount: number; refetch: () => unknown };
  /** Completes "Loading …": "the build". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, also while a refresh fails; before there is any, why not. */
export function Query<Data>({ query, what, children }: QueryProps<Data>) {
  // React Query forgets the error during each new attempt, which would flash the spinner at every poll.
  const [lastError, setLastError] = useState(query.error);
  if (query.error && query.error !== lastError) setLastError(query.error);

  if (query.data !== undefined) return children(query.data);
  const error = query.errorUpdateCount > 0 ? lastError : null;
  if (!error) return <Loading what={what} />;
  if (error instanceof UserError && error.code === "not-found") return <NotFound title={error.message} />;
  const retry = (
    <Button size="sm" onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" action={retry}>
      Could not load {what}. {explain(error)}
    </Notice>
  );
}

interface PagedQuery {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

/** The end of a list read with `useApiPages`. */
export function LoadMore({ query }: { query: PagedQuery }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex justify-center p-2">
      <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
    </div>
  );
}
