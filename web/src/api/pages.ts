import { type QueryKey, useInfiniteQuery } from "@tanstack/react-query";

import { bodyOf } from "./client";

type FetchPage<Item> = (offset: number) => Promise<{ data?: { items: Item[]; next_offset: number | null } }>;

/** A list that grows a page at a time. Its `data` is every item so far. */
export function usePages<Item>(queryKey: QueryKey, fetchPage: FetchPage<Item>) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => bodyOf(fetchPage(pageParam)),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next_offset,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

export async function allPages<Item>(fetchPage: FetchPage<Item>, offset = 0): Promise<Item[]> {
  const { items, next_offset } = await bodyOf(fetchPage(offset));
  return next_offset === null ? items : [...items, ...(await allPages(fetchPage, next_offset))];
}
