import type { ComponentChildren, VNode } from "preact";
import { fetchLiveRules } from "../api.ts";
import { type Job, jobOf } from "../model/jobs.ts";
import { fullUrl, loadedFile, type RulesFile } from "../model/rules-file.ts";
import { TextField } from "./fields.tsx";
import { JobStatus } from "./status.tsx";

interface Props {
  label: string;
  url: string;
  onUrl(url: string): void;
  action: string;
  job: Job;
  onSubmit(): void;
  judgesPaths?: boolean;
  children?: ComponentChildren;
}

export function SiteBar({ label, url, onUrl, action, job, onSubmit, judgesPaths, children }: Props): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    // A path is judged as it is typed, so Enter has nothing to add.
    if (!(judgesPaths && url.trim().startsWith("/") && document.activeElement instanceof HTMLInputElement)) onSubmit();
  };
  return (
    <>
      <form class="site-bar" onSubmit={submit}>
        <TextField label={label} value={url} onChange={onUrl} placeholder="example.com/page" />
        {children}
        <button type="submit" class="primary">
          {action}
        </button>
      </form>
      <JobStatus job={job} />
    </>
  );
}

export function FetchBar({
  onFetched,
  action = "Fetch robots.txt",
  file,
  slot = "rules",
  ...bar
}: Pick<Props, "label" | "url" | "onUrl" | "judgesPaths"> & {
  action?: string;
  /** A later fetch for the same slot takes the place of one that is running. */
  slot?: string;
  file: RulesFile;
  onFetched(file: RulesFile): void;
}): VNode {
  const job = jobOf(slot);
  const fetchRules = (): void =>
    job.start(
      (call) => fetchLiveRules(fullUrl(bar.url, file), call),
      (source) => onFetched(loadedFile("live", source)),
    );
  return <SiteBar {...bar} action={action} job={job} onSubmit={fetchRules} />;
}
