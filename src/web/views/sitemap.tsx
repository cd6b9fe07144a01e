import type { VNode } from "preact";
import type { DateOrder } from "../../core/dates.ts";
import { SERVER_LIMITS } from "../../core/limits.ts";
import { typedUrl } from "../../core/site.ts";
import type { SitemapReport } from "../../jobs/sitemap/result.ts";
import { toCsv } from "../../report/csv.ts";
import { BLOCKED_CSV, sitemapBlocks } from "../../report/sitemap.ts";
import { runJob } from "../api.ts";
import { useKept } from "../hooks.ts";
import { Checkbox, Drawer, SelectField, TextField } from "../parts/fields.tsx";
import { type Outcome, OutcomeCard, RunRow, useOutcome } from "../parts/outcome.tsx";
import { SiteBar } from "../parts/site-bar.tsx";
import { type Given, PasteOrDrop, toFile } from "../parts/transfer.tsx";
import { useCarriedRules } from "../parts/use-rules.tsx";
import type { RulesFile } from "../rules-file.ts";
import { fullUrl } from "../rules-file.ts";
import { runOnFile } from "../workers/clients.ts";
import type { ViewProps } from "../workspace.ts";

const DATE_ORDERS = [
  ["", "Work it out"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
] as const;

function blockedDownload(content: BlobPart | null): Outcome["download"] {
  return content === null ? null : { label: "Export blocked URLs", name: "blocked.csv", content };
}

function FileCheck({ rules }: { rules: RulesFile }): VNode {
  const [given, setGiven] = useKept<Given>("sitemap file", "");
  const [useRules, robots] = useCarriedRules(rules, "Hold it against the current rules");
  const { job, outcome, start } = useOutcome("sitemap file outcome");
  const check = (): void =>
    start(async (call) => {
      const { blocks, csv } = await runOnFile("sitemap", { file: toFile(given), robots }, call);
      return { blocks, download: blockedDownload(csv) };
    });
  return (
    <>
      <PasteOrDrop
        label="Sitemap"
        placeholder="XML, text, RSS or Atom, gzipped or not"
        value={given}
        onChange={setGiven}
      />
      {useRules}
      <RunRow label="Check file" disabled={given === ""} job={job} outcome={outcome} onClick={check} />
    </>
  );
}

function Builder({ rules }: { rules: RulesFile }): VNode {
  const [given, setGiven] = useKept<Given>("list", "");
  const [form, setForm] = useKept("build", { base: "", column: "", dates: "" as DateOrder | "" });
  const [useRules, robots] = useCarriedRules(rules, "Leave out what the current rules block");
  const { job, outcome, start } = useOutcome("build outcome");
  const build = (): void =>
    start(async (call) => {
      const { download, ...shown } = await runOnFile(
        "build",
        { ...form, dates: form.dates || undefined, file: toFile(given), robots },
        call,
      );
      return { ...shown, download: { label: `Download ${download.name}`, name: download.name, content: download } };
    });
  return (
    <>
      <PasteOrDrop
        label="URLs to list"
        placeholder="One URL a line, or a CSV or xlsx file with a lastmod column"
        value={given}
        onChange={setGiven}
      />
      <div class="row fields">
        <TextField
          label="Base URL, for paths"
          value={form.base}
          onChange={(base) => setForm({ ...form, base })}
          placeholder="https://example.com"
        />
        <TextField
          label="Column"
          value={form.column}
          onChange={(column) => setForm({ ...form, column })}
          placeholder="Found by its content"
        />
        <SelectField
          label="Dates such as 01/02/2026"
          value={form.dates}
          options={DATE_ORDERS}
          onChange={(dates) => setForm({ ...form, dates })}
        />
      </div>
      {useRules}
      <RunRow label="Build sitemap" disabled={given === ""} job={job} outcome={outcome} onClick={build} />
    </>
  );
}

/** Another view may have left a page's URL here. Unless it looks like a sitemap or a feed, its site is meant. */
function siteOrSitemap(typed: string): string {
  const url = typedUrl(typed);
  return /map|feed|rss|atom|\.(?:xml|txt|gz)\b/i.test(url.pathname + url.search) ? url.href : url.origin;
}

export function SitemapView({ workspace: { url, rules }, update }: ViewProps): VNode {
  const [withPages, setWithPages] = useKept("sitemap pages", false);
  const { job, outcome, start } = useOutcome("sitemap");
  const check = (): void =>
    start(async (call) => {
      const report = await runJob<SitemapReport>(
        "sitemap",
        { url: siteOrSitemap(fullUrl(url, rules)), pages: withPages ? SERVER_LIMITS.pagesPerJob : 0 },
        call,
      );
      return {
        blocks: sitemapBlocks(report),
        download: blockedDownload(report.blocked.length > 0 ? toCsv(BLOCKED_CSV, report.blocked) : null),
      };
    });
  return (
    <>
      <SiteBar
        label="Site, or a sitemap's URL"
        url={url}
        onUrl={(typed) => update({ url: typed })}
        action="Check sitemap"
        job={job}
        onSubmit={check}
      >
        <Checkbox label={`Also check ${SERVER_LIMITS.pagesPerJob} pages`} value={withPages} onChange={setWithPages} />
      </SiteBar>
      <OutcomeCard
        outcome={outcome}
        hint="Finds the site's sitemaps, reports the errors that Search Console would, and lists every URL in them that robots.txt blocks."
      />
      <Drawer title="Check a sitemap file">
        <FileCheck rules={rules} />
      </Drawer>
      <Drawer title="Build a sitemap from a list">
        <Builder rules={rules} />
      </Drawer>
    </>
  );
}
