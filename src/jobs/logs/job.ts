// Who crawled a site, by its access logs, and whether they kept to its robots.txt.

import * as z from "zod/mini";
import type { LoggedRequest } from "../../access-log/request.ts";
import { loggedTime } from "../../access-log/time.ts";
import { ensure } from "../../core/collections.ts";
import { DAY_MS, readDate, timeOf } from "../../core/dates.ts";
import { CanicrawlError } from "../../core/errors.ts";
import type { Resolver } from "../../core/fetcher.ts";
import { count, quote } from "../../core/text.ts";
import { toTarget } from "../../core/url.ts";
import { PURPOSES } from "../../crawlers/crawler.ts";
import { ROBOTS_PATH } from "../../robots/robots.ts";
import type { Env } from "../../site/env.ts";
import type { SiteRules } from "../../site/rules.ts";
import { CrawlBudgetUsage, topByRequests } from "../../traffic/crawl-budget.ts";
import { type CrawlerStats, CrawlerTable } from "../../traffic/crawler-table.ts";
import type { RequestStats } from "../../traffic/request-stats.ts";
import { assessLog, isoTime, type LoggedCrawler, type LogReport } from "../../traffic/result.ts";
import { file, flag, origin, robotsSource, text } from "../input.ts";
import { defineJob } from "../job.ts";
import { knownRobots } from "../sources.ts";
import { fetchedLists, givenLists } from "./checks.ts";
import { LogReader } from "./reader.ts";
import { Verifier } from "./verifier.ts";

function startTime(written: string): number {
  const date = readDate(written);
  if (date && date !== "ambiguous") return timeOf(date);
  const cause = date ? "could be either of two days" : "is not a date";
  throw new CanicrawlError(
    "invalid-input",
    `The start of the period, ${quote(written)}, ${cause}. Write it as 2026-03-01.`,
  );
}

const input = z.object({
  files: z.array(file),
  robots: robotsSource,
  origin,
  since: z.optional(z.pipe(text, z.transform(startTime))),
  verify: flag,
  /** Local copies of operators' IP lists, under their published names. With these, no network is used. */
  ranges: z.optional(z.array(file)),
  resolver: z.optional(z.custom<Resolver>()),
});

/** The hosts that the robots.txt covers, including any whose robots.txt it redirects to. */
function hostsOf({ source }: SiteRules, chosen: string | undefined): string[] {
  const sharing = source.redirects.map(({ to }) => to).filter((to) => to.endsWith(ROBOTS_PATH));
  return (chosen ? [chosen] : [source.origin, ...sharing]).flatMap((url) => URL.parse(url ?? "")?.hostname ?? []);
}

function daysOf(closed: [RequestStats, LoggedCrawler][]): LogReport["days"] {
  const days = new Map<number, LogReport["days"][number]["requests"]>();
  for (const [tally, { purpose }] of closed) {
    for (const [day, requests] of tally.days) {
      const counts = ensure(days, day, (): LogReport["days"][number]["requests"] => ({}));
      counts[purpose] = (counts[purpose] ?? 0) + requests;
    }
  }
  return [...days]
    .sort(([a], [b]) => a - b)
    .map(([day, requests]) => ({ day: isoTime(day * DAY_MS)?.slice(0, 10) ?? "", requests }));
}

export const logsJob = defineJob({
  input,
  async run({ files, robots, origin, since, verify, ranges, resolver }, env: Env<LoggedCrawler>): Promise<LogReport> {
    const rules = await knownRobots(robots, env);
    const changed = since === undefined && rules.facts.kind === "answered" ? rules.facts.lastModified : undefined;
    const reader = new LogReader(hostsOf(rules, origin));
    const table = new CrawlerTable(rules.robots);
    const verifier = ranges
      ? new Verifier(givenLists(ranges), undefined)
      : verify
        ? new Verifier(fetchedLists(env.web), resolver)
        : undefined;
    let [requests, undated, first, last] = [0, 0, Infinity, -Infinity];
    let [written, time] = ["", Number.NaN];

    for await (const batch of reader.requests(files)) {
      const claims: {
        stats: CrawlerStats;
        crawler: CrawlerStats["crawler"];
        address: string;
        request: LoggedRequest;
        time: number;
      }[] = [];
      for (const request of batch) {
        if (request.time !== written) [written, time] = [request.time, loggedTime(request.time)];
        if (time < first) first = time;
        if (time > last) last = time;
        if (Number.isNaN(time)) undated++;
        const stats = table.statsFor(request.agent ?? "");
        const address = request.address ?? "";
        if (stats) claims.push({ stats, crawler: stats.crawler, address, request, time });
        else verifier?.addVisitor(address);
      }
      const answers = await verifier?.answers(claims);
      claims.forEach(({ stats, crawler, address, request, time }, at) => {
        const path = toTarget(request.path)?.path ?? request.path;
        const isInPeriod = since === undefined || time >= since;
        const rulesApplied = changed === undefined ? isInPeriod : time >= changed + crawler.cacheDays * DAY_MS;
        const verdict = rules.check(crawler, path);
        stats.add(
          { path, status: request.status ?? 0, bytes: request.bytes, time, verdict, rulesApplied, isInPeriod },
          address,
          answers?.[at],
        );
      });
      requests += batch.length;
      env.progress(`Read ${count(requests, "request")}`);
    }

    const isBehindProxy = verifier?.isBehindProxy ?? false;
    const closed = await Promise.all(
      [...table.byName.values()].map(async (each) =>
        each.close(
          verifier && {
            isBehindProxy,
            method: each.wasChecked ? (await verifier.checkFor(each.crawler)).method : null,
          },
        ),
      ),
    );
    const order = Object.keys(PURPOSES);
    const crawlers = closed
      .map(([, crawler]) => crawler)
      .sort((a, b) => order.indexOf(a.purpose) - order.indexOf(b.purpose) || b.requests - a.requests);
    await env.rows(crawlers);
    return {
      requests,
      skipped: reader.skipped,
      crawlers,
      source: rules.source,
      files: reader.files,
      host: reader.hosts[0] ?? null,
      setAside: reader.setAside,
      otherHosts: topByRequests(reader.otherHosts),
      period: {
        first: isoTime(first),
        last: isoTime(last),
        since: isoTime(since ?? (changed ?? Number.NaN) + DAY_MS),
        sinceFrom: since !== undefined ? "given" : changed !== undefined ? "last-modified" : null,
        undated,
      },
      days: daysOf(closed),
      spending: CrawlBudgetUsage.total(closed.map(([tally]) => tally.budgetUsage)),
      skippedLines: reader.skippedLines,
      omissions: reader.omissions.all,
    };
  },
  assess: assessLog,
});
