import { Link } from "wouter";

import { addressOf } from "@/lib/address";
import { count } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { JobProgress } from "@/ui/JobProgress";
import { Failure } from "@/ui/States";

import { ImportChoices } from "./ImportChoices";
import { importing, type Importing, upload } from "./importing";
import { Report } from "./Report";

export function ImportCard({ file, choices, job, error }: Importing) {
  const report = job?.state === "done" ? job.report : null;
  const isWorking = !report && !error;
  const finish = () => importing.set(undefined);
  return (
    <section className="card stack" aria-label="Export">
      <header className="spread">
        <h2>{file.name}</h2>
        {report && (choices.preview ? <Badge>Preview</Badge> : <Badge tone="green">Imported</Badge>)}
      </header>
      {isWorking && <JobProgress progress={job?.progress} />}
      <Failure error={error} />
      {report && <Report report={report} run={job?.run} />}
      {choices.preview && (
        <ImportChoices choices={choices} onChange={(changed) => void upload(file, changed)} />
      )}
      <footer className="row end">
        <button className="button" disabled={isWorking && !choices.preview} onClick={finish}>
          Choose another file
        </button>
        {report && choices.preview && (
          <button
            className="button primary"
            disabled={!report.stored}
            onClick={() => void upload(file, { ...choices, preview: false })}
          >
            Import {count(report.stored, "message")}
          </button>
        )}
        {report && !choices.preview && (
          <Link href={addressOf("/")} className="button primary" onClick={finish}>
            Ask a question
          </Link>
        )}
      </footer>
    </section>
  );
}
