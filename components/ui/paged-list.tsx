import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { LoadMore, Query } from "./states";

interface PagedListProps<Item> {
  query: UseInfiniteQueryResult<InfiniteData<{ items: Item[] }>>;
  what: string;
  empty: ReactNode;
  /** Gives one keyed `li`. */
  children: (item: Item) => ReactNode;
}

/** A list read with `useApiPages`, in all its states. */
export function PagedList<Item>({ query, what, empty, children }: PagedListProps<Item>) {
  return (
    <Query query={query} what={what}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        return (
          <>
            {items.length === 0 && !query.hasNextPage ? empty : <ul className="divide-y">{items.map(children)}</ul>}
            <LoadMore query={query} />
          </>
        );
      }}
    </Query>
  );
}
