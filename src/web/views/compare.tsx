import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useComputed, useKept } from "../hooks.ts";
import { Card } from "../parts/fields.tsx";
import { ListDrawer } from "../parts/list-drawer.tsx";
import { Report } from "../parts/report.tsx";
import { LiveStatus, RulesCard } from "../parts/rules-card.tsx";
import { FetchBar } from "../parts/site-bar.tsx";
import { Problem } from "../parts/status.tsx";
import { EXAMPLE_BEFORE, EXAMPLE_FILE, type RulesFile, sourceOf } from "../rules-file.ts";
import { rulesWorker } from "../workers/clients.ts";
import type { ViewProps } from "../workspace.ts";

export function CompareView({ workspace: { url, crawler, rules, before }, update }: ViewProps): VNode {
  const [otherUrl, setOtherUrl] = useKept("other site", "");
  const sides = useMemo(() => ({ before: sourceOf(before), after: sourceOf(rules) }), [before, rules]);
  const { value, error, input } = useComputed(sides, (each) => rulesWorker.run("diff", each));
  // A draft is never replaced from here, but the untouched example is.
  const fetchedBefore = (live: RulesFile): void =>
    update({ before: live, ...(rules === EXAMPLE_FILE && { rules: live }) });
  const setAfter = (file: RulesFile): void => update({ rules: file });

  return (
    <>
      <div class="columns even">
        <RulesCard title="Before" file={before} onChange={(file) => update({ before: file })}>
          <FetchBar
            label="Site before, such as production"
            action="Fetch before"
            url={url}
            onUrl={(typed) => update({ url: typed })}
            file={before}
            onFetched={fetchedBefore}
          />
          <LiveStatus file={before} />
        </RulesCard>
        <RulesCard title="After" file={rules} onChange={setAfter}>
          <FetchBar
            label="Site after, or edit below"
            action="Fetch after"
            url={otherUrl}
            onUrl={setOtherUrl}
            file={rules}
            onFetched={setAfter}
          />
          <LiveStatus file={rules} />
        </RulesCard>
      </div>
      <Card>
        <div class="stack" aria-live="polite" aria-busy={input !== sides}>
          {before === EXAMPLE_BEFORE && rules !== EXAMPLE_FILE && (
            <p class="notice is-warn">"Before" is still the example. Fetch your site there, or paste the old file.</p>
          )}
          <Problem message={error} />
          <Report blocks={value} />
        </div>
      </Card>
      <ListDrawer
        title="Which of my URLs does it change?"
        crawler={crawler}
        rules={sides.after}
        before={sides.before}
      />
    </>
  );
}
