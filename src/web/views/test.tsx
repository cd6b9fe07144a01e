import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import { typedTarget } from "../../core/site.ts";
import { clip, printable } from "../../core/text.ts";
import { spell, type UrlParts } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { explain, subfolderNote } from "../../jobs/explain.ts";
import { ignoredIn } from "../../jobs/test/evidence.ts";
import { type Block, bullets, code, facts, headline } from "../../report/blocks.ts";
import { ignoredBlocks } from "../../report/test.ts";
import { CACHED_A_DAY, crawlerLabel, JUDGED_AS_GOOGLE, STILL_INDEXED, verdictHeadline } from "../../report/verdict.ts";
import { whyBlocks } from "../../report/why.ts";
import { foreignFormat } from "../../robots/foreign.ts";
import { Coverage } from "../../site/coverage.ts";
import { SiteRules } from "../../site/rules.ts";
import type { Highlight } from "../editor/colouring.ts";
import { change } from "../model/history.ts";
import { factsOf, hasContent, type RulesFile } from "../model/rules-file.ts";
import { update } from "../model/store.ts";
import { crawlerOf, type Workspace } from "../model/workspace.ts";
import { openView } from "../navigation.ts";
import { Card } from "../parts/fields.tsx";
import { LintCard, useLint } from "../parts/lint.tsx";
import { ListDrawer } from "../parts/list-drawer.tsx";
import { Report } from "../parts/report.tsx";
import { LiveStatus, RulesCard } from "../parts/rules-card.tsx";
import { ShareLink } from "../parts/share-link.tsx";
import { FetchBar } from "../parts/site-bar.tsx";
import { Verdicts } from "../parts/verdicts.tsx";

interface Answer {
  blocks: Block[];
  why?: Block[];
  path?: string;
  highlight?: Highlight;
}

/** A warning if the file is not a plain robots.txt, since the verdict alone would then mislead. */
function cautions({ robots }: SiteRules): Block[] {
  const format = foreignFormat(robots.file);
  return format
    ? [
        headline(
          "warn",
          `This is ${format}, not a plain robots.txt. Google takes from it only what looks like rules, which is usually nothing.`,
        ),
      ]
    : [];
}

function answerFor(rules: SiteRules, url: string, crawler: Crawler): Answer {
  let target: UrlParts;
  try {
    target = typedTarget(url.trim() || "/");
  } catch (error) {
    return { blocks: [headline("muted", messageOf(error))] };
  }
  const { origin, path } = target;
  const covered = rules.source.origin;
  if (new Coverage(undefined, rules).excludes(origin)) {
    return {
      blocks: [headline("muted", `These rules cover ${covered} only. Fetch the robots.txt of ${origin}, or paste it.`)],
    };
  }
  const verdict = rules.check(crawler, path);
  const explanation = explain(rules, crawler, path);
  return {
    path,
    why: whyBlocks(verdict, crawler, explanation),
    highlight: { line: verdict.line, allowed: verdict.allowed, groupLines: explanation.groupLines },
    blocks: [
      verdictHeadline(verdict, crawler, rules.source),
      ...cautions(rules),
      facts([
        ["URL as tested", code(spell({ origin: origin ?? covered, path }))],
        ["Rule", verdict.rule && code(clip(verdict.rule))],
      ]),

      ...bullets(subfolderNote(path)),
    ],
  };
}

export function TestView(workspace: Workspace): VNode {
  const { url, rules: file } = workspace;
  const rules = useMemo(() => new SiteRules(factsOf(file)), [file]);
  const crawler = useMemo(() => findCrawler(crawlerOf(workspace)), [workspace.crawler]);
  const { blocks, why = [], path, highlight } = useMemo(() => answerFor(rules, url, crawler), [rules, url, crawler]);
  const ignored = useMemo(() => ignoredBlocks(ignoredIn(rules.robots.file)), [rules]);
  const lint = useLint(file);
  const notes = [
    JUDGED_AS_GOOGLE,
    ...(highlight?.allowed === false ? [STILL_INDEXED] : []),
    ...(file.kind === "live" ? [CACHED_A_DAY] : []),
  ];
  const fetched = (live: RulesFile): void => change({ rules: live, before: live });
  const actions = (
    <>
      {workspace.before.kind !== "example" && workspace.before.text !== file.text && (
        <button type="button" onClick={() => openView("compare")}>
          See what changes
        </button>
      )}
      {hasContent(file) && <ShareLink workspace={workspace} />}
    </>
  );

  return (
    <>
      <FetchBar
        label="URL to test"
        url={url}
        onUrl={(typed) => update({ url: typed })}
        file={file}
        onFetched={fetched}
        judgesPaths
      />
      <div class="columns">
        <div class="stack">
          <Card>
            <div aria-live="polite">
              <Report blocks={blocks} />
            </div>
            <LiveStatus file={file} />
          </Card>
          {path && (
            <Verdicts
              rules={rules}
              path={path}
              chosen={crawler}
              onChoose={(who) => update({ crawler: who })}
              notes={notes}
            />
          )}
        </div>
        <div class="stack in-view">
          <RulesCard title="robots.txt" side="rules" highlight={highlight} markers={lint.markers} actions={actions} />
          {why.length > 0 && (
            <Card title={`Why, for ${printable(crawlerLabel(crawler))}`}>
              <Report blocks={why} />
            </Card>
          )}
          {ignored.length > 0 && (
            <Card>
              <Report blocks={ignored} />
            </Card>
          )}
          {hasContent(file) && <LintCard lint={lint} />}
        </div>
      </div>
      <ListDrawer title="Test a list of URLs against these rules" crawler={crawlerOf(workspace)} rules={rules.facts} />
    </>
  );
}
