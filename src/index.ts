// The library. It has no dependency and no Node built-in, so it runs anywhere.

export { CanicrawlError, type ErrorCode } from "./core/errors.ts";
export type { Finding, Severity } from "./core/finding.ts";
export type { Crawler, Purpose } from "./crawlers/crawler.ts";
export { crawlers } from "./crawlers/registry.ts";
export { editRobots } from "./generate/edit.ts";
export type { EditOptions } from "./generate/request.ts";
export { applyFix } from "./lint/fix.ts";
export { type Effect, type LintFinding, lintRobots } from "./lint/lint.ts";
export type { LintOptions } from "./lint/problems.ts";
export { type TidyOptions, type TidySummary, tidyRobots } from "./lint/tidy.ts";
export type { Closures } from "./proof/closures.ts";
export { type Change, type Diff, type DiffOptions, diffRobots } from "./proof/diff.ts";
export type { OtherLine } from "./proof/other-lines.ts";
export { type Bot, type Identity, parseRobots, type Reason, type Robots, type Verdict } from "./robots/robots.ts";
