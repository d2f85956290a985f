import { type ReactNode, useState } from "react";

const SHOWN_AT_A_TIME = 25;

interface Props<Item> {
  title: string;
  items: Item[];
  children: (item: Item) => ReactNode;
}

/** A titled list, or nothing if it has no items. */
export function Section<Item>({ title, items, children }: Props<Item>) {
  const [shown, setShown] = useState(SHOWN_AT_A_TIME);
  if (!items.length) return null;
  return (
    <section className="section" aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      <ul className="items">
        {items.slice(0, shown).map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
      {items.length > shown && (
        <button className="button more" onClick={() => setShown(shown + SHOWN_AT_A_TIME)}>
          Show more ({(items.length - shown).toLocaleString()} left)
        </button>
      )}
    </section>
  );
}
