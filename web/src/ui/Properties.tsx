import { words } from "@/lib/format";

export function Properties({ values }: { values: Record<string, unknown> }) {
  const given = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
  if (!given.length) return null;
  return (
    <dl className="properties">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{words(name)}</dt>
          <dd>{typeof value === "string" ? value : JSON.stringify(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
