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

export interface OutcomeJob {
  job: Job;
  outcome: Outcome | null;
  start(work: (call: Call) => Promise<Outcome>): void;
}

/** A job and its last outcome, which shows only while the `inputs` are those that it answered. */
export function useOutcome(key: string, inputs: readonly unknown[]): OutcomeJob {
  const job = useJob(key);
  const [last, setLast] = useKept<{ outcome: Outcome; inputs: readonly unknown[] } | null>(key, null);
  const start = (work: (call: Call) => Promise<Outcome>): void => {
    setLast(null);
    job.start(work, (outcome) => setLast({ outcome, inputs }));
  };
  return { job, outcome: last?.inputs.every((input, at) => input === inputs[at]) ? last.outcome : null, start };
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
