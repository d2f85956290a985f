import type { ReactNode } from "react";

/** Only a web or e-mail address becomes a link. Anything else stays text. */
export function ExternalLink({ href, children }: { href?: string | null; children?: ReactNode }) {
  if (!href || !/^(https?|mailto):/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
