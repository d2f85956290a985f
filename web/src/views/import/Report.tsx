import type { ImportReport, SleepRun } from "@/api/schema";
import { words } from "@/lib/format";
import { Figures } from "@/ui/Figures";

const CHANNELS_SHOWN = 12;

export function Report({ report, run }: { report: ImportReport; run?: SleepRun | null }) {
  const channels = Object.entries(report.channels);
  const skipped = Object.entries(report.skipped).map(
    ([why, amount]) => `${amount.toLocaleString()} ${words(why)}`,
  );
  return (
    <>
      <Figures
        figures={[
          { name: `Read as ${report.format}`, amount: report.read },
          { name: report.preview ? "To import" : "Stored", amount: report.stored },
          { name: "Channels", amount: channels.length },
          ...(run ? [{ name: "New facts", amount: run.facts_added.length }] : []),
        ]}
      />
      <p className="row">
        {channels.slice(0, CHANNELS_SHOWN).map(([name, amount]) => (
          <span key={name} className="chip">
            {name} <span className="meta">{amount.toLocaleString()}</span>
          </span>
        ))}
      </p>
      {skipped.length > 0 && <p className="muted">Left out: {skipped.join(", ")}.</p>}
      {[report.notice, ...report.problems].filter(Boolean).map((problem, index) => (
        <p key={index} className="notice">
          {problem}
        </p>
      ))}
    </>
  );
}
