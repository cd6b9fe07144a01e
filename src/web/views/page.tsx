import type { VNode } from "preact";
import type { PageResult } from "../../checks/page/judge.ts";
import { paragraph, section } from "../../report/blocks.ts";
import { pageBlocks, refusedBlocks } from "../../report/page.ts";
import { runJob } from "../api.ts";
import { identityOf, toFile } from "../model/given.ts";
import { ask } from "../model/jobs.ts";
import { fullUrl } from "../model/rules-file.ts";
import { update } from "../model/store.ts";
import { crawlerOf, type ResultView, type Workspace } from "../model/workspace.ts";
import { carriedRules } from "../parts/carried-rules.tsx";
import { chosenRate, RateField } from "../parts/crawl-fields.tsx";
import { CrawlerField } from "../parts/crawler-field.tsx";
import { Drawer, TextField } from "../parts/fields.tsx";
import { OutcomeCard, RunRow } from "../parts/outcome.tsx";
import { RedirectMap } from "../parts/redirect-map.tsx";
import { SiteBar } from "../parts/site-bar.tsx";
import { PasteOrDrop } from "../parts/transfer.tsx";
import { runOnFile } from "../workers/clients.ts";

function PastedHtml(workspace: Workspace): VNode {
  const { html, htmlUrl: url } = workspace;
  const crawler = crawlerOf(workspace);
  const { checkbox, robots, inputs } = carriedRules("Apply the current rules");
  const asked = ask<ResultView>("html", [identityOf(html), url, crawler, ...inputs]);
  const check = (): void =>
    asked.start(async (call) => runOnFile("html", { file: toFile(html), robots, url, crawler }, call));
  return (
    <>
      <PasteOrDrop
        label="HTML"
        placeholder="<!doctype html>"
        value={html}
        onChange={(given) => update({ html: given })}
      />
      <TextField label="The URL that it will have (optional)" value={url} onChange={(htmlUrl) => update({ htmlUrl })} />
      {checkbox}
      <RunRow label="Check HTML" disabled={html === ""} asked={asked} onClick={check} />
    </>
  );
}

export function PageView(workspace: Workspace): VNode {
  const [url, crawler] = [fullUrl(workspace.url, workspace.rules), crawlerOf(workspace)];
  const { job, result, start } = ask<ResultView>("page", [url, crawler]);
  const check = (): void =>
    start(async (call) => {
      const { screenshot: png, ...page } = await runJob<PageResult & { screenshot?: string }>(
        "page",
        { url, crawler, screenshot: true, rate: chosenRate() },
        call,
      );
      if (!png) return { blocks: pageBlocks(page) };
      const heading = (how: string) => section(`As ${page.crawler} would see it`, [paragraph(how, "muted")]);
      if (!page.rendering?.ran)
        return { blocks: pageBlocks(page), picture: { png, beside: heading("With no scripts.") } };
      const refused = refusedBlocks(page);
      const beside = [
        ...heading("On a phone, with no stored cookies and no clicks."),
        ...(refused.length > 0 ? refused : [paragraph("No request was blocked or failed.")]),
      ];
      return {
        blocks: pageBlocks({ ...page, rendering: { ...page.rendering, refused: [] } }),
        picture: { png, beside },
      };
    });
  return (
    <>
      <SiteBar
        label="URL to check"
        url={workspace.url}
        onUrl={(typed) => update({ url: typed })}
        action="Check page"
        job={job}
        onSubmit={check}
      >
        <CrawlerField />
        <RateField />
      </SiteBar>
      <OutcomeCard
        shown={result}
        hint="Follows the redirects, runs the page's scripts, reads robots.txt, noindex and the canonical, and gives one answer with its evidence."
      />
      <Drawer title="Check HTML that is not online yet">
        <PastedHtml {...workspace} />
      </Drawer>
      <Drawer title="Check a map of redirects">
        <RedirectMap />
      </Drawer>
    </>
  );
}
