// The part of the library that uses the network.

export type { Hop, PageFindingId, PageResult } from "./checks/page/judge.ts";
export type { BlockedResource } from "./checks/page/resources.ts";
export type { PageState } from "./checks/page/state.ts";
export type { PageReason } from "./checks/page/verdict.ts";
export type { Variant } from "./checks/site/variants.ts";
export type { SitemapFindingId } from "./checks/sitemap/rules.ts";
export { CanicrawlError, type ErrorCode } from "./core/errors.ts";
export type { Resolver } from "./core/fetcher.ts";
export type { Finding, Occurrence, Severity } from "./core/finding.ts";
export type { Counts, Omission, Outcome } from "./core/outcome.ts";
export type { BlockedUrl, SitemapFile, SitemapFinding } from "./crawl/sitemap-result.ts";
export type { AuditFinding } from "./jobs/audit/findings.ts";
export type { Audit, SitePage } from "./jobs/audit/job.ts";
export type { CrawlerAccess } from "./jobs/crawlers.ts";
export type { SitemapReport } from "./jobs/sitemap/check.ts";
export type { Skip } from "./jobs/skips.ts";
export type { BlockingLine, ValuableUrl } from "./jobs/tally.ts";
export type { TestSummary } from "./jobs/test/job.ts";
export type { TestResult } from "./jobs/test/tester.ts";
export { type CrawledPage, checkResponse, crawlSite, type FetchedResponse } from "./node/crawl.ts";
export { type CallOptions, createGate, type Gate, type GateOptions } from "./node/gate.ts";
export {
  auditSite,
  type CrawlOptions,
  checkLogs,
  checkPages,
  checkSitemap,
  type FindingOptions,
  fetchRobots,
  type LogOptions,
  type RobotsSource,
  testUrls,
} from "./node/jobs.ts";
export type { NetworkOptions } from "./node/options.ts";
export type { Directive, Directives } from "./page/directives.ts";
export type { Canonical } from "./page/relations.ts";
export type { Verdict } from "./robots/robots.ts";
export type { SourceInfo } from "./site/source.ts";
export type { SitemapKind } from "./sitemap/facts.ts";
export type { LoggedCrawler, LogReport } from "./traffic/result.ts";
