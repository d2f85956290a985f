import { words } from "@/lib/format";

interface Props {
  label: string;
  /** What it is called when nothing is chosen. */
  any: string;
  options: string[];
  value: string | undefined;
  onChange: (value: string) => void;
}

export function Select({ label, any, options, value = "", onChange }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">{any}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {words(option)}
        </option>
      ))}
    </select>
  );
}
