// The part of the library that uses the network.

export { CanicrawlError, type ErrorCode } from "./core/errors.ts";
export type { Audit } from "./jobs/audit/audit.ts";
export type { PageResult } from "./jobs/page/result.ts";
export type { RobotsSource } from "./jobs/robots-source.ts";
export type { SitemapReport } from "./jobs/sitemap/result.ts";
export type { TestResult, TestSummary } from "./jobs/test.ts";
export { type CallOptions, createGate, type Gate, type GateOptions } from "./node/gate.ts";
export { auditSite, checkPages, checkSitemap, fetchRobots, type NetworkOptions, testUrls } from "./node/jobs.ts";
