import type { Progress, Stage } from "@/api/schema";

const DOING: Record<Stage, string> = {
  reading: "Reading messages",
  embedding: "Indexing by meaning",
  sleeping: "Drawing out facts",
};

export function JobProgress({ progress }: { progress: Progress | null | undefined }) {
  return (
    <label className="job-progress meta">
      {progress ? `${DOING[progress.stage]}: ${progress.done.toLocaleString()}` : "Starting…"}
      <progress value={progress?.fraction} />
    </label>
  );
}
