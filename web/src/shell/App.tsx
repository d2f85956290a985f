import { useQuery } from "@tanstack/react-query";

import { CALLER_KEY } from "@/api/cache";
import { CallerContext, identify } from "@/api/caller";
import { group } from "@/api/group";
import { Loaded } from "@/ui/States";

import { FirstGroup } from "./FirstGroup";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

export function App() {
  const caller = useQuery({ queryKey: CALLER_KEY, queryFn: identify, meta: { once: true } });
  return (
    <Loaded query={caller}>
      {(who) =>
        who ? <CallerContext value={who}>{group ? <Shell /> : <FirstGroup />}</CallerContext> : <SignIn />
      }
    </Loaded>
  );
}
