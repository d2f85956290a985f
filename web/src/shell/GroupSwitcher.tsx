import { useQuery } from "@tanstack/react-query";
import { ChevronsUpDown } from "lucide-react";
import { use, useId } from "react";

import { CallerContext } from "@/api/caller";
import { client } from "@/api/client";
import { group, homeOf } from "@/api/group";
import { allPages } from "@/api/pages";
import { withFields } from "@/lib/forms";

export function GroupSwitcher() {
  const id = useId();
  const caller = use(CallerContext);
  const groups = useQuery({
    queryKey: ["groups"],
    queryFn: () =>
      allPages((offset) => client.GET("/api/groups", { params: { query: { offset, limit: 500 } } })),
  });
  return (
    <div className="group-switcher">
      <button className="button" popoverTarget={id} aria-label={`Group: ${group}`}>
        <span className="clipped">{group}</span> <ChevronsUpDown />
      </button>
      <div id={id} popover="auto" className="menu">
        {groups.data?.map((name) => (
          <a key={name} href={homeOf(name)} aria-current={name === group}>
            {name}
          </a>
        ))}
        {!caller.group && (
          <form onSubmit={withFields((field) => location.assign(homeOf(field("name"))))}>
            <input name="name" aria-label="New group" placeholder="New group…" autoComplete="off" required />
          </form>
        )}
      </div>
    </div>
  );
}
