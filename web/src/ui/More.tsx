interface Props {
  pages: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}

export function More({ pages }: Props) {
  if (!pages.hasNextPage) return null;
  return (
    <button
      className="button more"
      disabled={pages.isFetchingNextPage}
      onClick={() => void pages.fetchNextPage()}
    >
      {pages.isFetchingNextPage ? "Loading…" : "Show more"}
    </button>
  );
}
