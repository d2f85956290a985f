import { useEffect } from "react";

import { api } from "@/api/client";
import { DEFAULT_GROUP } from "@/api/group";
import { Loaded, Loading } from "@/ui/States";

/** An address without a group moves on to one that has the default group, or else the first. */
export function FirstGroup() {
  const groups = api.useQuery("get", "/api/groups");
  const names = groups.data?.items;
  useEffect(() => {
    if (!names) return;
    const address = new URL(location.href);
    address.searchParams.set(
      "group",
      names.includes(DEFAULT_GROUP) ? DEFAULT_GROUP : (names[0] ?? DEFAULT_GROUP),
    );
    location.replace(address);
  }, [names]);
  return <Loaded query={groups}>{() => <Loading />}</Loaded>;
}
