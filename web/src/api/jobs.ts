import { ApiError, bodyOf, client } from "./client";
import type { Job } from "./schema";

const POLL_MILLISECONDS = 300;

/** Watches a background job until it is over, and throws if it failed. */
export async function follow(started: Promise<{ data?: Job }>, onChange: (job: Job) => void): Promise<Job> {
  let job = await bodyOf(started);
  while (job.state === "queued" || job.state === "running") {
    onChange(job);
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    job = await bodyOf(client.GET("/api/jobs/{job_id}", { params: { path: { job_id: job.id } } }));
  }
  if (job.error) throw new ApiError(500, job.error);
  return job;
}
