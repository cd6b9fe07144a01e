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

function EarlierResults({ results }: { results: NonNullable<Job["earlier"]> }): VNode {
  const isAnyShown = results.some(({ isShown }) => isShown);
  return (
    <div class={isAnyShown ? "notice row" : "row"}>
      {isAnyShown && <span class="grow">This is the result of an earlier run, which may have had other inputs.</span>}
      {results.map(({ name, isShown, toggle }) => (
        <button key={name} type="button" onClick={toggle}>
          {`${isShown ? "Hide" : "Show"} ${name}`}
        </button>
      ))}
    </div>
  );
}

export function JobStatus({ job }: { job: Job }): VNode | null {
  if (job.progress === null)
    return (
      <>
        <Problem message={job.error} />
        {job.earlier?.[0] && <EarlierResults results={job.earlier} />}
      </>
    );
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
