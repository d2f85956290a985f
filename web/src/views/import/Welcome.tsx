import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { use } from "react";

import { CallerContext } from "@/api/caller";
import { clientFor } from "@/api/client";
import { DEMO_GROUP, homeOf } from "@/api/group";
import { Failure } from "@/ui/States";

import { DropZone } from "./DropZone";

export function Welcome() {
  const caller = use(CallerContext);
  return (
    <>
      <h1 className="display">Nothing to remember yet.</h1>
      <p className="lede">
        Give Reverie your team’s conversations. It answers who owns what, what was decided and why, with the
        words that prove it.
      </p>
      <DropZone />
      {(caller.group ?? DEMO_GROUP) === DEMO_GROUP && <DemoOffer />}
    </>
  );
}

/** The demo has a group of its own, so that its invented facts never mix with real ones. */
function DemoOffer() {
  const load = useMutation({
    mutationFn: () => clientFor(DEMO_GROUP).POST("/api/demo/replay"),
    onSuccess: () => location.assign(homeOf(DEMO_GROUP)),
  });
  return (
    <>
      <div className="card spread">
        <p>
          <b>No export at hand?</b>
          <br />
          <span className="muted">Look around an invented team’s history, in a group of its own.</span>
        </p>
        <button className="button" disabled={load.isPending} onClick={() => load.mutate()}>
          <Sparkles /> {load.isPending ? "Loading…" : "Try the demo"}
        </button>
      </div>
      <Failure error={load.error} />
    </>
  );
}
