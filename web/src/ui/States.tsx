/** Loading, empty and failed, which look the same in every view. */

import { CircleAlert, CircleDashed, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { explain, isNotFound } from "@/api/client";

export function Loading() {
  return (
    <div className="loading" role="progressbar" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <div className="failure" role="alert">
      <CircleAlert />
      <p>{explain(error)}</p>
      {retry && (
        <button type="button" className="button" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  /** Shown in place of a list that has no items. */
  empty?: ReactNode;
  /** What the query names by id. An address can outlive it, which is no failure. */
  subject?: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, empty, subject, children }: LoadedProps<Data>) {
  if (subject && isNotFound(query.error)) {
    return (
      <Empty icon={CircleDashed} title={`This ${subject} is not in memory`}>
        It has been removed, or it is not yours to see.
      </Empty>
    );
  }
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  if (query.data === undefined) return <Loading />;
  return empty && Array.isArray(query.data) && !query.data.length ? empty : children(query.data);
}
