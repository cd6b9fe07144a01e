// The commands and their options. Each command's code is loaded only when it runs.

import { Command, Option } from "commander";
import { SEVERITIES } from "../core/finding.ts";
import { PAGE_LIMITS, SERVER_LIMITS, SITEMAP_LIMITS } from "../core/limits.ts";
import { PURPOSES } from "../crawlers/crawler.ts";
import { TEMPLATE_NAMES } from "../generate/templates.ts";
import type { ExitCode } from "./exit.ts";
import {
  formatOption,
  repeatable,
  url,
  wholeNumber,
  withColumnOptions,
  withExamples,
  withListOptions,
  withNetworkOptions,
  withRequestOptions,
} from "./options.ts";

type Run = (...args: never[]) => Promise<ExitCode>;

const SOURCE = "a robots.txt file, - for standard input, or a site";
const WHO = "a crawler, a purpose, ai, all or *; repeatable";
const STANDS_IN = "the origin that paths are on, and that a local robots.txt stands in for";
const pageCount = wholeNumber(0, PAGE_LIMITS.urls);

function runs(command: Command, load: () => Promise<{ run: Run }>, ...examples: string[]): void {
  withExamples(command, ...examples).action(async (...args) => {
    process.exitCode = await (await load()).run(...(args as never[]));
  });
}

function addRuleCommands(program: Command): void {
  const test = program
    .command("test", { isDefault: true })
    .description("may crawlers fetch these URLs, and which line decided? (the default)")
    .argument("[url...]", "URLs, sites or paths")
    .option("--robots <source>", `judge by this instead of the live file: ${SOURCE}`)
    .option("--crawler <who>", WHO, repeatable)
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(withListOptions(test), STANDS_IN),
    () => import("./commands/test.ts"),
    "example.com/shop/shoes",
    "/cart /search?q=hat --robots public/robots.txt --crawler Googlebot",
    "--urls Pages.csv --format csv",
  );

  const lint = program
    .command("lint")
    .description("find mistakes in a robots.txt")
    .argument("<source>", SOURCE)
    .option("--fix", "respell tolerated typos and missing colons in a local file")
    .addOption(new Option("--fail-on <severity>", "exit 1 from this severity up").choices(SEVERITIES).default("error"))
    .addOption(formatOption("github", "markdown"));
  runs(
    withNetworkOptions(lint, "where a local file is served"),
    () => import("./commands/lint.ts"),
    "lint public/robots.txt",
    "lint example.com --fail-on warning",
  );

  const diff = program
    .command("diff")
    .description("which URLs does an edit change, and for whom?")
    .argument("<before>", SOURCE)
    .argument("<after>", "the same")
    .option("--crawler <who>", WHO, repeatable)
    .addOption(formatOption("csv", "github", "markdown"));
  runs(
    withNetworkOptions(withListOptions(diff), STANDS_IN),
    () => import("./commands/diff.ts"),
    "diff example.com public/robots.txt",
    "diff old.txt new.txt --urls Pages.csv",
  );

  const verify = program
    .command("verify")
    .description("prove the expectations in canicrawl.yaml")
    .argument("[file]", "the expectations", "canicrawl.yaml")
    .option("--robots <source>", `check this instead of the file's own robots: ${SOURCE}`)
    .addOption(formatOption("github", "markdown"));
  runs(
    withNetworkOptions(verify, STANDS_IN),
    () => import("./commands/verify.ts"),
    "verify",
    "verify --robots example.com --format github",
  );

  const crawlers = program
    .command("crawlers")
    .description("who can train on, cite and index a site? With no source, list known crawlers")
    .argument("[source]", SOURCE)
    .option("--crawler <who>", WHO, repeatable)
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(crawlers),
    () => import("./commands/crawlers.ts"),
    "crawlers",
    "crawlers example.com --crawler ai",
  );

  const generate = program
    .command("generate")
    .description("write a robots.txt, or make the smallest edit to one")
    .addOption(
      new Option("--template <name>", "start from a template (default: allow-all)")
        .choices(TEMPLATE_NAMES)
        .conflicts("from"),
    )
    .option("--from <source>", `start from ${SOURCE}`)
    .option("--block <who>", `shut out ${WHO}`, repeatable)
    .option("--allow <who>", `let in ${WHO}`, repeatable)
    .option("--block-path <pattern>", "close a path to all crawlers; repeatable", repeatable)
    .option("--allow-path <pattern>", "open a path; repeatable", repeatable)
    .option("--block-param <name>", "close URLs with this query parameter; repeatable", repeatable)
    .option("--sitemap <url>", "name a sitemap; repeatable", repeatable)
    .option("--out <file>", "write here instead of printing")
    .option("--force", "let --out replace a file other than the --from file")
    .addOption(formatOption());
  runs(
    withNetworkOptions(generate),
    () => import("./commands/generate.ts"),
    "generate --template wordpress --sitemap https://example.com/sitemap.xml",
    "generate --from robots.txt --block ai-training --allow ai-search --out robots.txt",
  );
}

function addSiteCommands(program: Command): void {
  const page = program
    .command("page")
    .description("can this page be indexed? Redirects, noindex, canonical and resources")
    .argument("[url...]", "URLs, or HTML files")
    .option("--crawler <name>", "the crawler to answer for", "Googlebot")
    .option("--robots <source>", `judge by this instead of the live file: ${SOURCE}`)
    .option("--url <url>", "the URL that an HTML file will have", url)
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(withListOptions(page), STANDS_IN),
    () => import("./commands/page.ts"),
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
      new Option("--max-pages <count>", "check this many pages instead").argParser(pageCount).implies({ pages: true }),
    )
    .addOption(formatOption("csv"));
  runs(
    withNetworkOptions(check, STANDS_IN),
    () => import("./commands/sitemap-check.ts"),
    "sitemap check example.com --pages",
    "sitemap check dist/sitemap.xml --robots dist/robots.txt",
  );

  const build = sitemap
    .command("build")
    .description("write a sitemap from a list of URLs")
    .argument("<list>", "a file of URLs (text, CSV, xlsx, zip, log, sitemap), its URL, or -")
    .requiredOption("--out <folder>", "where to write sitemap.xml")
    .option("--base <url>", "where the files will be served (default: the URLs' origin)", url)
    .option("--robots <source>", `leave out what this blocks: ${SOURCE}`)
    .option("--gzip", "compress the lists; sitemap.xml is then their index")
    .addOption(
      new Option("--dates <order>", "how to read a date such as 01/02/2026").choices(["day-first", "month-first"]),
    )
    .addOption(formatOption());
  runs(
    withNetworkOptions(withColumnOptions(build)),
    () => import("./commands/sitemap-build.ts"),
    "sitemap build urls.csv --out public --robots public/robots.txt",
  );

  const audit = program
    .command("audit")
    .description("one report on a whole site, the most harmful findings first")
    .argument("<site>", "a site, or any URL on it")
    .option("--out <file>", "also write a self-contained HTML report")
    .option("--max-pages <count>", "sitemap URLs that get the page check", pageCount, SITEMAP_LIMITS.auditPages)
    .addOption(formatOption("html"));
  runs(withNetworkOptions(audit), () => import("./commands/audit.ts"), "audit example.com --out report.html");

  const serve = program
    .command("serve")
    .description("start the web page")
    .option("--port <number>", "0 picks a free port", wholeNumber(0, 65_535), 4780)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .optionsGroup("Hosting:")
    .option("--public-url <url>", "the address that visitors use, behind a proxy", (text) => url(text).origin)
    .option(
      "--trust-proxy <count>",
      "proxies in front, whose X-Forwarded-For entries are believed",
      wholeNumber(0, 10),
      0,
    )
    .option(
      "--rate-limit <count>",
      "requests a minute from one client",
      wholeNumber(1, 1e9),
      SERVER_LIMITS.requestsPerMinute,
    )
    .option("--max-jobs <count>", "jobs at once", wholeNumber(1, 100_000), SERVER_LIMITS.jobs);
  runs(withRequestOptions(serve), () => import("./commands/serve.ts"), "serve", "serve --host 0.0.0.0 --port 8080");
}

export function createProgram(version: string): Command {
  const program = new Command("canicrawl")
    .description("May this crawler fetch this URL? Answers as Google does, and proves what an edit changes.")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  addRuleCommands(program);
  addSiteCommands(program);
  withExamples(
    program,
    "example.com/shop/shoes",
    "diff example.com public/robots.txt",
    "page example.com/pricing",
    "serve",
  );
  return program.addHelpText(
    "after",
    `\nPurposes: ${Object.keys(PURPOSES).join(", ")}\nExit codes: 0 nothing found, 1 a finding, 2 the job could not be done`,
  );
}
