import {
  keepPreviousData,
  skipToken,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { z } from "zod";
import { createApi, urlOf, type InputOf, type OutputOf } from "./client";
import type { Endpoint } from "./endpoint";

export const api = createApi((url, init) => fetch(url, init));

const REFRESH_MS = 2000;

interface ReadOptions {
  /** False for what never changes, such as a log's lines. */
  live?: boolean;
  /** Keep showing the last answer while one for a new input loads, as when a filter changes. */
  keepPrevious?: boolean;
  /** False to wait, as for a search with nothing typed. */
  enabled?: boolean;
}

function behaviour({ live = true, keepPrevious = false, enabled = true }: ReadOptions) {
  return {
    enabled,
    refetchInterval: live && REFRESH_MS,
    staleTime: live ? 0 : Infinity,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  };
}

/** Reads an endpoint and keeps the answer fresh while the tab is visible. With a null input it waits. */
export function useApi<E extends Endpoint>(endpoint: E, input: InputOf<E> | null, options: ReadOptions = {}) {
  return useQuery<OutputOf<E>>({
    queryKey: [endpoint.path, input],
    queryFn: input ? ({ signal }) => api(endpoint, input, { signal }) : skipToken,
    ...behaviour(options),
  });
}

/** Reads an endpoint anew for each showing and then leaves it alone, for what a person edits or confirms. */
export function useApiOnce<E extends Endpoint>(endpoint: E, input: InputOf<E>) {
  return useQuery<OutputOf<E>>({
    queryKey: [endpoint.path, input],
    queryFn: ({ signal }) => api(endpoint, input, { signal }),
    staleTime: "static",
    gcTime: 0,
  });
}

/** As `useApi`, for a paged list that grows through `fetchNextPage`. */
export function useApiPages<E extends Endpoint<z.ZodObject, z.ZodType<{ next: string | null }>>>(
  endpoint: E,
  input: InputOf<E>,
  options: ReadOptions = {},
) {
  return useInfiniteQuery({
    queryKey: ["pages", urlOf(endpoint, input)],
    queryFn: ({ pageParam, signal }) => api(endpoint, { ...input, cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    ...behaviour(options),
  });
}

/** Writes through an endpoint, then reads again what is on the page. */
export function useApiMutation<E extends Endpoint>(endpoint: E) {
  const queries = useQueryClient();
  return useMutation<OutputOf<E>, Error, InputOf<E>>({
    mutationFn: (input) => api(endpoint, input),
    onSuccess: () => queries.invalidateQueries(),
  });
}
