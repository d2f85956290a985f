import { Search } from "lucide-react";

import { withFields } from "@/lib/forms";

interface Props {
  label: string;
  value: string | undefined;
  onSearch: (text: string) => void;
}

export function SearchBox({ label, value, onSearch }: Props) {
  return (
    <form role="search" className="search-box" onSubmit={withFields((field) => onSearch(field("text")))}>
      <Search />
      <input
        key={value}
        name="text"
        type="search"
        autoComplete="off"
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        data-main-input
      />
    </form>
  );
}
