import type { VNode } from "preact";
import { SERVER_LIMITS } from "../../core/limits.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { OccurrenceRow } from "../../crawl/sitemap-result.ts";
import type { BuildReport } from "../../jobs/sitemap/build.ts";
import type { SitemapReport } from "../../jobs/sitemap/check.ts";
import { runJob } from "../api.ts";
import { identityOf, toFile } from "../model/given.ts";
import { ask } from "../model/jobs.ts";
import { fullUrl } from "../model/rules-file.ts";
import { workspace as current, switchOf, update } from "../model/store.ts";
import { crawlerOf, type ResultView, siteUrlOf, type Workspace } from "../model/workspace.ts";
import { carriedRules } from "../parts/carried-rules.tsx";
import { CrawlFields, chosenRate, crawlRequest, RateField } from "../parts/crawl-fields.tsx";
import { CrawlerField } from "../parts/crawler-field.tsx";
import { Checkbox, Drawer, SelectField, TextField } from "../parts/fields.tsx";
import { answerList, Choices, ListField, listInputs, setList } from "../parts/list-input.tsx";
import { OutcomeCard, RunRow } from "../parts/outcome.tsx";
import { SiteBar } from "../parts/site-bar.tsx";
import { PasteOrDrop } from "../parts/transfer.tsx";
import { buildResultView, sitemapResultView } from "../shown.ts";
import { runOnFile } from "../workers/clients.ts";

const DATE_ORDERS = [
  ["", "Work it out"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
] as const;

function FileCheck(workspace: Workspace): VNode {
  const { sitemapFile: given } = workspace;
  const crawler = crawlerOf(workspace);
  const { checkbox, robots, inputs } = carriedRules("Hold it against the current rules");
  const asked = ask<ResultView>("sitemap file", [identityOf(given), crawler, ...inputs]);
  const check = (): void =>
    asked.start(async (call) => runOnFile("sitemap", { file: toFile(given), robots, crawler }, call));
  return (
    <>
      <PasteOrDrop
        label="Sitemap"
        placeholder="XML, text, RSS or Atom, gzipped or not"
        value={given}
        onChange={(sitemapFile) => update({ sitemapFile })}
      />
      {checkbox}
      <RunRow label="Check file" disabled={given === ""} asked={asked} onClick={check} />
    </>
  );
}

function Builder({ list }: Workspace): VNode {
  const { checkbox, robots, inputs } = carriedRules("Leave out what the current rules block");
  const askFor = (each: typeof list): ReturnType<typeof ask<ResultView>> =>
    ask("build", [...listInputs(each), ...inputs]);
  const build = (): void => {
    const { list: now } = current();
    askFor(now).start(async (call) => runOnFile("build", { list: { ...now, given: toFile(now.given) }, robots }, call));
  };
  const asked = askFor(list);
  return (
    <>
      <ListField label="URLs to list" placeholder="One URL a line, or a CSV or xlsx file with a lastmod column" />
      <div class="row fields">
        <TextField
          label="Base URL, for paths"
          value={list.base}
          onChange={(base) => setList({ base })}
          placeholder="https://example.com"
        />
        <TextField
          label="Column"
          value={list.column}
          onChange={(column) => setList({ column })}
          placeholder="Found by its content"
        />
        <SelectField
          label="Dates such as 01/02/2026"
          value={list.dates}
          options={DATE_ORDERS}
          onChange={(dates) => setList({ dates })}
        />
      </div>
      {checkbox}
      <RunRow label="Build sitemap" disabled={list.given === ""} asked={asked} onClick={build}>
        <Choices
          question={asked.job.question}
          onChoose={(option, value) => {
            answerList(option, value);
            build();
          }}
        />
      </RunRow>
    </>
  );
}

function SiteBuilder({ url, address }: { url: string; address: string }): VNode {
  const { without } = current();
  const asked = ask<ResultView>("site sitemap", [url, address, without]);
  const build = (): void =>
    asked.start(async (call) => {
      const { report, files } = await runJob<{ report: BuildReport & Outcome; files: Record<string, string> }>(
        "site-sitemap",
        { url, ...crawlRequest(), without: without.split(/\s+/).filter(Boolean) },
        call,
      );
      return buildResultView(report, files);
    });
  return (
    <>
      <p class="muted">Crawls the site above, and lists each page that can be indexed and is its own canonical.</p>
      <div class="row fields">
        <CrawlFields />
        <TextField
          label="Paths to go on without"
          value={without}
          onChange={(typed) => update({ without: typed })}
          placeholder="Optional, as /old/*"
        />
      </div>
      <RunRow label="Crawl and build" disabled={url === ""} asked={asked} onClick={build} />
    </>
  );
}

export function SitemapView(workspace: Workspace): VNode {
  const { rules, sitemapUrl } = workspace;
  const crawler = crawlerOf(workspace);
  const typed = siteUrlOf(workspace, sitemapUrl);
  const url = fullUrl(typed, rules);
  const [withPages, setWithPages] = switchOf("sitemap pages");
  const { job, result, start } = ask<ResultView>("sitemap", [url, crawler, withPages]);
  const check = (): void =>
    start(async (call) => {
      const pages = withPages ? SERVER_LIMITS.pagesPerJob : 0;
      const report = await runJob<SitemapReport & Outcome & { rows: OccurrenceRow[] }>(
        "sitemap",
        { url, crawler, pages, rate: chosenRate() },
        call,
      );
      return sitemapResultView(report, report.rows);
    });
  return (
    <>
      <SiteBar
        label="Site, or a sitemap's URL"
        url={typed}
        onUrl={(text) => update({ url: text, sitemapUrl: text })}
        action="Check sitemap"
        job={job}
        onSubmit={check}
      >
        <CrawlerField />
        <RateField />
        <Checkbox label={`Also check ${SERVER_LIMITS.pagesPerJob} pages`} value={withPages} onChange={setWithPages} />
      </SiteBar>
      <OutcomeCard
        shown={result}
        hint="Finds the site's sitemaps, reports the errors that Search Console would, and lists every URL in them that robots.txt blocks."
      />
      <Drawer title="Check a sitemap file">
        <FileCheck {...workspace} />
      </Drawer>
      <Drawer title="Build a sitemap from a list">
        <Builder {...workspace} />
      </Drawer>
      <Drawer title="Build a sitemap by crawling the site">
        <SiteBuilder url={url} address={workspace.address} />
      </Drawer>
    </>
  );
}
