import type { ReactNode } from "react";

export function ViewHeader({
  title,
  about,
  children,
}: {
  title: string;
  about: string;
  children?: ReactNode;
}) {
  return (
    <header className="view-header">
      <title>{`${title} · Reverie`}</title>
      <div>
        <h1>{title}</h1>
        <p className="muted">{about}</p>
      </div>
      <div className="row">{children}</div>
    </header>
  );
}
