import { words } from "@/lib/format";

export function Properties({ values }: { values: Record<string, unknown> }) {
  const given = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
  if (!given.length) return null;
  return (
    <dl className="properties">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{words(name)}</dt>
          <dd>{written(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function written(value: unknown): string {
  if (Array.isArray(value)) return value.map(written).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
