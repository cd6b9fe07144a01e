import type { ComponentChildren, VNode } from "preact";
import { toBytes } from "../../robots/bytes.ts";
import type { JobWithResult } from "../model/jobs.ts";
import type { Download, ResultView } from "../model/workspace.ts";
import { Report } from "./report.tsx";
import { JobStatus } from "./status.tsx";
import { download } from "./transfer.tsx";

export function Downloads({ files }: { files: readonly Download[] }): VNode {
  return (
    <div class="row">
      {files.map(({ label, name, content, isBinary }) => (
        <button key={label} type="button" onClick={() => download(name, isBinary ? toBytes(content) : content)}>
          {label}
        </button>
      ))}
    </div>
  );
}

export function Outcome({ shown: { blocks, preview, picture, downloads = [] } }: { shown: ResultView }): VNode {
  return (
    <div class="stack">
      {downloads.length > 0 && <Downloads files={downloads} />}
      <Report blocks={blocks} />
      {picture && (
        <div class="picture">
          <img src={`data:image/png;base64,${picture.png}`} alt="The page as the crawler would see it" />
          <Report blocks={picture.beside} />
        </div>
      )}
      {preview && <pre class="preview">{preview}</pre>}
    </div>
  );
}

/** The outcome of a view's main job or, before there is one, what the job does. */
export function OutcomeCard({ shown, hint }: { shown: ResultView | null; hint: string }): VNode {
  return (
    <section class="card" aria-live="polite">
      {shown ? <Outcome shown={shown} /> : <p class="muted">{hint}</p>}
    </section>
  );
}

interface RunProps {
  label: string;
  disabled: boolean;
  asked: JobWithResult<ResultView>;
  onClick(): void;
  children?: ComponentChildren;
}

/** A job's button, its progress and its outcome, for a drawer. */
export function RunRow({ label, disabled, asked: { job, result }, onClick, children }: RunProps): VNode {
  return (
    <>
      <div class="row">
        <button type="button" class="primary" disabled={disabled} onClick={onClick}>
          {label}
        </button>
      </div>
      <JobStatus job={job} />
      {children}
      {result && <Outcome shown={result} />}
    </>
  );
}
