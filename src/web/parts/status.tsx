import type { VNode } from "preact";
import { printable } from "../../core/text.ts";
import type { Job } from "../model/jobs.ts";

export function Problem({ message }: { message: string | null | undefined }): VNode | null {
  return message ? (
    <p class="notice is-bad" role="alert">
      {printable(message)}
    </p>
  ) : null;
}

export function JobStatus({ job }: { job: Job }): VNode | null {
  if (job.progress === null) return <Problem message={job.error} />;
  const cancel = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    // The Cancel button is about to disappear, so focus returns to the button that started the job.
    currentTarget.parentElement?.previousElementSibling?.querySelector<HTMLElement>("button.primary")?.focus();
    job.cancel();
  };
  return (
    <div class="notice is-muted row">
      <span class="spinner" aria-hidden="true" />
      <span class="grow" role="status">
        {job.progress}…
      </span>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
