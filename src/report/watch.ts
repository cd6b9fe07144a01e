import { count, printable, timeText } from "../core/text.ts";
import type { Watch, WatchedSite } from "../jobs/watch/job.ts";
import { type Block, bullets, headline, section } from "./blocks.ts";
import { changeSentence } from "./diff.ts";
import type { Annotation } from "./github.ts";
import { skippedBlocks } from "./list.ts";
import type { Presentation } from "./presentation.ts";
import { causeBlocks, causeLine } from "./site-diff.ts";

const SHOWN_LINES = 8;
/** Slack cuts a message at 40,000 characters. */
const MESSAGE_CHARS = 35_000;

function title({ site, isHarmful, since, failure }: WatchedSite): string {
  return isHarmful
    ? `${site} has changed since ${timeText(since)} UTC`
    : `${site} could not be checked in full: ${failure}`;
}

function linesOf({ causes, changes, failure, isHarmful }: WatchedSite): string[] {
  return [
    ...causes.map(causeLine),
    ...changes.map((change) => `robots.txt, ${changeSentence(change)}`),
    ...(failure && isHarmful ? [failure] : []),
  ];
}

function sitesToReport({ sites }: Watch): WatchedSite[] {
  return sites
    .filter(({ isHarmful, failure }) => isHarmful || failure)
    .sort((a, b) => Number(b.isHarmful) - Number(a.isHarmful));
}

function siteBlocks(site: WatchedSite): Block[] {
  return [
    headline(site.isHarmful ? "bad" : "warn", title(site)),
    ...bullets(site.failure && site.isHarmful ? [site.failure] : []),
    ...causeBlocks(site),
    ...section("robots.txt", bullets(site.changes.map(changeSentence))),
  ];
}

/** Nothing at all where there is nothing to act on, so that cron sends no mail. */
export const WATCH: Presentation<Watch> = {
  blocks: (watch) => [...sitesToReport(watch).flatMap(siteBlocks), ...skippedBlocks(watch)],
  annotations: (watch) =>
    sitesToReport(watch).map(
      (site): Annotation => ({
        severity: site.isHarmful ? "error" : "warning",
        file: null,
        line: null,
        title: site.site,
        message: [title(site), ...linesOf(site).slice(0, SHOWN_LINES)].join(". "),
      }),
    ),
};

/** A Slack webhook payload, escaped so that a site's text cannot mention or format. Null if nothing is new. */
export function slackMessage(watch: Watch): object | null {
  const news = sitesToReport(watch).filter(({ isNews }) => isNews);
  const most = Math.max(0, Math.min(SHOWN_LINES, Math.floor(MESSAGE_CHARS / news.length / 300) - 1));
  const paragraphs = news.map((site) => {
    const lines = linesOf(site);
    const rest = lines.length > most ? [count(lines.length - most, "more change")] : [];
    return [title(site), ...[...lines.slice(0, most), ...rest].map((line) => `• ${line}`)].map(printable).join("\n");
  });
  const text =
    `canicrawl: ${count(news.length, "site needs", "sites need")} a look.\n\n${paragraphs.join("\n\n")}`.slice(
      0,
      MESSAGE_CHARS,
    );
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return news.length > 0 ? { text: escaped, mrkdwn: false, unfurl_links: false, unfurl_media: false } : null;
}
