import { useEffect } from "react";

interface PagedQuery {
  data: unknown;
  error: Error | null;
  hasNextPage: boolean;
  isFetching: boolean;
  fetchNextPage: () => unknown;
}

/** Reads page after page of a `useApiPages` list while `wanted`, and says whether more is on its way. */
export function useRemainingPages(
  { data, error, hasNextPage, isFetching, fetchNextPage }: PagedQuery,
  wanted: boolean,
): boolean {
  const goesOn = wanted && hasNextPage && !error;
  useEffect(() => {
    if (goesOn && !isFetching) fetchNextPage();
  }, [goesOn, isFetching, fetchNextPage, data]);
  return goesOn || isFetching;
}
