/** A value from 0 to 1. */
export function Meter({ label, value }: { label: string; value: number }) {
  return (
    <label className="meter meta" title={`${label} ${value.toFixed(2)}`}>
      {label} <meter value={value} />
    </label>
  );
}
