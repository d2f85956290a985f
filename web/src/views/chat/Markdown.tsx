import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

import { ExternalLink } from "@/ui/ExternalLink";

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Fetching an image would tell its host what the reply holds.
  img: ({ src, alt }) => <ExternalLink href={src}>[image: {alt}]</ExternalLink>,
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
};

/** HTML in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
