import { useMutation } from "@tanstack/react-query";
import { Moon } from "lucide-react";
import { useState } from "react";

import { useCan } from "@/api/caller";
import { client } from "@/api/client";
import { follow } from "@/api/jobs";
import type { Job } from "@/api/schema";
import { count } from "@/lib/format";
import { JobProgress } from "@/ui/JobProgress";
import { Failure } from "@/ui/States";
import { announce } from "@/ui/Toast";

export function CycleButton() {
  const can = useCan();
  const [job, setJob] = useState<Job>();
  const cycle = useMutation({
    mutationFn: () => follow(client.POST("/api/jobs/sleep"), setJob),
    onSuccess: ({ run }) =>
      announce(run?.id ? `Slept on ${count(run.episodes, "episode")}` : "Nothing new to sleep on"),
    onSettled: () => setJob(undefined),
  });
  return (
    <>
      {job?.progress && <JobProgress progress={job.progress} />}
      <Failure error={cycle.error} />
      <button className="button" disabled={cycle.isPending || !can("write")} onClick={() => cycle.mutate()}>
        <Moon /> {cycle.isPending ? "Sleeping…" : "Start a cycle"}
      </button>
    </>
  );
}
