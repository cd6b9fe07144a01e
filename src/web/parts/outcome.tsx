import type { VNode } from "preact";
import type { Block } from "../../report/blocks.ts";
import type { Call } from "../api.ts";
import { type Job, useJob, useKept } from "../hooks.ts";
import { Report } from "./report.tsx";
import { JobStatus } from "./status.tsx";
import { download } from "./transfer.tsx";

/** A finished job as the page shows it. */
export interface Outcome {
  blocks: Block[];
  preview?: string;
  download?: { label: string; name: string; content: BlobPart } | null;
}

/** A job whose last outcome is kept until it is started again. */
export function useOutcome(key: string): {
  job: Job;
  outcome: Outcome | null;
  start(work: (call: Call) => Promise<Outcome>): void;
} {
  const job = useJob();
  const [outcome, setOutcome] = useKept<Outcome | null>(key, null);
  const start = (work: (call: Call) => Promise<Outcome>): void => {
    setOutcome(null);
    job.start(work, setOutcome);
  };
  return { job, outcome, start };
}

function OutcomeView({ outcome }: { outcome: Outcome | null }): VNode | null {
  if (!outcome) return null;
  const { blocks, preview, download: file } = outcome;
  return (
    <div class="stack">
      {file && (
        <div class="row">
          <button type="button" onClick={() => download(file.name, file.content)}>
            {file.label}
          </button>
        </div>
      )}
      <Report blocks={blocks} />
      {preview && <pre class="preview">{preview}</pre>}
    </div>
  );
}

/** The outcome of a view's main job or, before there is one, what the job does. */
export function OutcomeCard({ outcome, hint }: { outcome: Outcome | null; hint: string }): VNode {
  return (
    <section class="card" aria-live="polite">
      {outcome ? <OutcomeView outcome={outcome} /> : <p class="muted">{hint}</p>}
    </section>
  );
}

/** A job's button, its progress and its outcome, for a drawer. */
export function RunRow({
  label,
  disabled,
  job,
  outcome,
  onClick,
}: {
  label: string;
  disabled: boolean;
  job: Job;
  outcome: Outcome | null;
  onClick(): void;
}): VNode {
  return (
    <>
      <div class="row">
        <button type="button" class="primary" disabled={disabled} onClick={onClick}>
          {label}
        </button>
      </div>
      <JobStatus job={job} />
      <OutcomeView outcome={outcome} />
    </>
  );
}
