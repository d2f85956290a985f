interface Props {
  label: string;
  /** What it is called when nothing is chosen. */
  any: string;
  options: string[];
  nameOf?: (option: string) => string;
  value: string | undefined;
  onChange: (value: string) => void;
}

export function Select({ label, any, options, nameOf = String, value = "", onChange }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">{any}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}
