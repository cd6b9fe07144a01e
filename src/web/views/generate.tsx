import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { toBytes, toText } from "../../robots/bytes.ts";
import { Editor } from "../editor/editor.tsx";
import { useComputed } from "../hooks.ts";
import { toOptions } from "../model/generate-form.ts";
import { change } from "../model/history.ts";
import {
  factsOf,
  hasContent,
  isCut,
  isExample,
  localFile,
  nameOf,
  type RulesFile,
  siteOf,
} from "../model/rules-file.ts";
import { update, workspace } from "../model/store.ts";
import type { Workspace } from "../model/workspace.ts";
import { openView } from "../navigation.ts";
import { ChangeTable } from "../parts/changes.tsx";
import { Card, Drawer } from "../parts/fields.tsx";
import { GenerateFields } from "../parts/generate-form.tsx";
import { Report } from "../parts/report.tsx";
import { LiveStatus, RulesCard } from "../parts/rules-card.tsx";
import { FetchBar } from "../parts/site-bar.tsx";
import { Problem } from "../parts/status.tsx";
import { CopyButton, download } from "../parts/transfer.tsx";
import { rulesWorker } from "../workers/clients.ts";

function fetched(live: RulesFile): void {
  change({ rules: live, before: live });
  update({ generate: { ...workspace().generate, start: null } });
}

function openInView(text: string, view: "test" | "compare"): void {
  const { rules } = workspace();
  const generated = localFile(
    "generated",
    "the generated rules",
    text,
    rules.kind === "example" ? null : siteOf(rules),
  );
  const before = isExample(rules) ? localFile("file", "No robots.txt", "") : rules;
  change(view === "compare" ? { rules: generated, before } : { rules: generated });
  openView(view, { generate: { ...workspace().generate, start: null } });
}

export function GenerateView({ url, rules, generate: form }: Workspace): VNode {
  // Nobody means to publish the example or an empty file, so in those cases a template is the default start.
  const start = form.start ?? (isExample(rules) || (rules.text === "" && hasContent(rules)) ? "allow-all" : "current");
  const request = useMemo(() => {
    // A truncated file is passed as loaded, so that the job refuses it even after edits have shortened it.
    const current = isCut(rules) ? rules.loaded : factsOf(rules);
    const options = toOptions(form);
    return start === "current"
      ? { current, options }
      : { template: start, current: isExample(rules) ? undefined : current, options };
  }, [form, start, rules]);
  const { value, error, input } = useComputed(request, async (each) => ({
    ...(await rulesWorker.run("generate", each)),
    from: rules.id,
  }));
  // On an error, such as a half-typed field, the last result stays visible unless it came from other rules.
  const result = !error || value?.from === rules.id ? value : undefined;

  return (
    <>
      <FetchBar
        label="Site to start from (optional)"
        url={url}
        onUrl={(typed) => update({ url: typed })}
        file={rules}
        onFetched={fetched}
      />
      <LiveStatus file={rules} />
      <Drawer title="Or paste or open the file to start from">
        <RulesCard title="Current robots.txt" side="rules" />
      </Drawer>
      <div class="columns even">
        <GenerateFields
          form={form}
          start={start}
          currentName={nameOf(rules)}
          onChange={(generate) => update({ generate })}
        />
        <Card title="Your robots.txt">
          <Problem message={error && result ? `${error} Below is the last result without that.` : error} />
          {result && (
            <>
              <Editor label="Generated robots.txt" text={result.text} highlight={result.highlight} />
              <fieldset
                class="row"
                disabled={input !== request || error !== undefined || result.text === ""}
                aria-label="Use the file"
              >
                <button type="button" class="primary" onClick={() => download("robots.txt", toBytes(result.text))}>
                  Download
                </button>
                <CopyButton label="Copy" text={() => toText(result.text)} />
                <button type="button" onClick={() => openInView(result.text, "test")}>
                  Test this
                </button>
                <button type="button" onClick={() => openInView(result.text, "compare")}>
                  Compare this
                </button>
              </fieldset>
              <Report blocks={result.summary} />
            </>
          )}
        </Card>
      </div>
      {result && result.changes.length + result.notes.length > 0 && (
        <Card title="What changes">
          <ChangeTable changes={result.changes} />
          <Report blocks={result.notes} />
        </Card>
      )}
      {result && (
        <Card title="What each crawler gets">
          <Report blocks={result.access} />
        </Card>
      )}
    </>
  );
}
