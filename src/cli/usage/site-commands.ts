// The arguments and options of the commands that work on pages and whole sites.

import { type Command, Option } from "commander";
import { SERVER_LIMITS, SITEMAP_LIMITS, WATCH_LIMITS } from "../../core/limits.ts";
import { dateOrder, pageCount, seconds, wholeNumber } from "../../jobs/options.ts";
import {
  formatOption,
  hostOption,
  numberBy,
  repeatable,
  runs,
  SOURCE,
  STANDS_IN,
  TARGET,
  url,
  withColumnOptions,
  withCrawlOptions,
  withListOptions,
  withNetworkOptions,
  withRenderOptions,
  withRequestOptions,
  withThresholdOptions,
} from "./options.ts";

/** For a command that always reads pages. The thread for that loads while the command does. */
async function withHtmlThread<Module>(load: () => Promise<Module>): Promise<Module> {
  (await import("../html-thread.ts")).startHtmlThread();
  return load();
}

export function addSiteCommands(program: Command): void {
  const page = program
    .command("page")
    .description("can this page be indexed? Redirects, noindex, canonical and resources")
    .argument("[url...]", "URLs, or HTML files")
    .option("--crawler <name>", "the crawler to answer for", "Googlebot")
    .option("--robots <source>", `judge by this instead of the live file: ${SOURCE}`)
    .option("--url <url>", "the URL that an HTML file will have", url)
    .option("--screenshot <file>", "save a PNG of the page as the crawler would see it")
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(withListOptions(withThresholdOptions(withRenderOptions(page))), STANDS_IN),
    () => withHtmlThread(() => import("../commands/page.ts")),
    "page example.com/pricing",
    "page dist/index.html --url https://example.com/ --robots dist/robots.txt",
    "page --urls Pages.csv --format csv",
  );

  const sitemap = program.command("sitemap").description("check or build a sitemap");
  const check = sitemap
    .command("check")
    .description("find errors in sitemaps, and listed URLs that robots.txt blocks")
    .argument("<source>", "a site, a sitemap's URL, a file, or -")
    .option("--robots <source>", `judge by this instead of the live file: ${SOURCE}`)
    .option("--crawler <name>", "the crawler to answer for", "Googlebot")
    .option("--pages", `also run the page check on ${SITEMAP_LIMITS.pages} of the listed URLs`)
    .addOption(
      new Option("--max-pages <count>", "check this many pages instead")
        .argParser(numberBy(pageCount))
        .implies({ pages: true }),
    )
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(withThresholdOptions(withRenderOptions(check)), STANDS_IN),
    () => import("../commands/sitemap-check.ts"),
    "sitemap check example.com --pages",
    "sitemap check dist/sitemap.xml --robots dist/robots.txt",
  );

  const build = sitemap
    .command("build")
    .description("write a sitemap from a list of URLs, or from a crawl")
    .argument("[list]", "a file of URLs (text, CSV, xlsx, zip, log, sitemap), its URL, or -")
    .addOption(new Option("--site <target>", `crawl this instead: ${TARGET}`).conflicts("robots"))
    .requiredOption("--out <folder>", "where to write sitemap.xml")
    .option("--base <url>", "where the files will be served (default: the URLs' origin)", url)
    .option("--robots <source>", `leave out what this blocks: ${SOURCE}`)
    .option("--gzip", "compress the lists; sitemap.xml is then their index")
    .addOption(new Option("--dates <order>", "how to read a date such as 01/02/2026").choices(dateOrder.options))
    .option(
      "--without <path>",
      "with --site, leave out these URLs and pass over their faults, as in /old/*; repeatable",
      repeatable,
    )
    .addOption(formatOption());
  runs(
    withNetworkOptions(withColumnOptions(withCrawlOptions(build))),
    () => import("../commands/sitemap-build.ts"),
    "sitemap build urls.csv --out public --robots public/robots.txt",
    "sitemap build --site dist --as https://example.com --out dist",
  );

  const audit = program
    .command("audit")
    .description("crawl a whole site, and report what keeps its pages out of search")
    .argument("<target>", TARGET)
    .option("--out <file>", "also write a self-contained HTML report")
    .option("--save <snapshot>", "also write the facts, to audit or compare later with no network")
    .addOption(
      new Option("--robots <source>", "crawl as this robots.txt would have it, not the site's own").conflicts("save"),
    )
    .addOption(formatOption("csv", "github", "markdown", "html"));
  runs(
    withNetworkOptions(withListOptions(withThresholdOptions(withCrawlOptions(audit)))),
    () => withHtmlThread(() => import("../commands/audit.ts")),
    "audit example.com --out report.html",
    "audit dist --as https://example.com --format github",
  );

  const watch = program
    .command("watch")
    .description("one pass over any number of sites, which reports only what changed")
    .argument("[site...]", "sites, or URLs on them that are always checked")
    .requiredOption("--state <folder>", "where each site's snapshots are kept")
    .option("--sites <list>", "a file of more sites")
    .option("--by-path", "a URL with a path, as example.com/docs/, is a site of its own")
    .addOption(new Option("--webhook <url>", "post news here, as Slack takes it").env("CANICRAWL_WEBHOOK"))
    .option("--max-pages <count>", `pages to choose on each site (default: ${WATCH_LIMITS.pages})`, numberBy(pageCount))
    .addOption(formatOption("github", "markdown"));
  runs(
    withNetworkOptions(withColumnOptions(withRenderOptions(withThresholdOptions(watch)))),
    () => withHtmlThread(() => import("../commands/watch.ts")),
    "watch example.com example.com/about --state watched",
  );

  const redirects = program
    .command("redirects")
    .description("does each old URL of a migration lead to its new one?")
    .argument("<map>", "a list with old and new URLs or a file of redirect rules, its URL, or -")
    .argument("[folder]", "check the map against this folder of built files")
    .option("--from <column>", "the column of old URLs (default: the first of two)")
    .option("--to <column>", "the column of new URLs")
    .option("--sheet <name>", "the sheet of an xlsx file, or the file in a zip")
    .option("--as <url>", "the address that the folder, or the preview at --origin, will have", url)
    .addOption(hostOption())
    .addOption(formatOption("csv", "github", "markdown"));
  runs(
    withNetworkOptions(withRenderOptions(redirects), "the site that paths are on, a preview, or a folder", {
      takesFolder: true,
    }),
    () => import("../commands/redirects.ts"),
    "redirects map.csv",
    "redirects map.csv dist --as https://example.com",
    "redirects map.csv --origin localhost:3000 --as https://example.com",
  );

  const logs = program
    .command("logs")
    .description("who really crawled, by the access log, and did they obey?")
    .argument("<file...>", "access logs, gzipped or not, or -")
    .requiredOption("--robots <source>", SOURCE)
    .option("--since <date>", "judge requests from this date (default: a day after a live file's Last-Modified)")
    .option("--host <name>", "a host that this robots.txt covers too, such as the one with www; repeatable", repeatable)
    .option("--field <field=name>", "a JSON log's name for a field, as in status=code; repeatable", repeatable)
    .option("--verify", "check crawlers' addresses against their operators' lists, or by reverse DNS")
    .option("--ranges <folder>", "verify with the lists in this folder, and no network")
    .option("--out <file>", "also write a self-contained HTML report")
    .addOption(formatOption("csv", "markdown", "html"));
  runs(
    withNetworkOptions(logs, "the site whose lines count, where the log names several"),
    () => import("../commands/logs.ts"),
    "logs access.log --robots example.com",
    "logs access.log access.log.2.gz --robots public/robots.txt --since 2026-12-01 --out crawlers.html",
  );

  const serve = program
    .command("serve")
    .description("start the web page")
    .option("--port <number>", "0 picks a free port", numberBy(wholeNumber(0, 65_535)), 4780)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--render", "run pages' scripts for visitors without the key too, and even with no sandbox")
    .optionsGroup("Hosting:")
    .option("--public-url <url>", "the address that visitors use, behind a proxy", (text) => new URL(url(text)).origin)
    .option(
      "--trust-proxy <count>",
      "proxies in front, whose X-Forwarded-For entries are believed",
      numberBy(wholeNumber(0, 10)),
      0,
    )
    .option(
      "--rate-limit <count>",
      "requests a minute from one client",
      numberBy(wholeNumber(1, 1e9)),
      SERVER_LIMITS.requestsPerMinute,
    )
    .option("--job-timeout <seconds>", "time for one job without the key", numberBy(seconds), SERVER_LIMITS.jobSeconds)
    .option("--max-jobs <count>", "jobs at once", numberBy(wholeNumber(1, 100_000)), SERVER_LIMITS.jobs);
  runs(withRequestOptions(serve), () => import("../commands/serve.ts"), "serve", "serve --host 0.0.0.0 --port 8080");
}
