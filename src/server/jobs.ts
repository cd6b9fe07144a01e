// What the page can ask the server to do: only work that needs the network.

import * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import { typedUrl } from "../core/site.ts";
import { auditJob } from "../jobs/audit/job.ts";
import { flag, oneCrawler, text, texts } from "../jobs/input.ts";
import { parse } from "../jobs/job.ts";
import { pageCount, rate } from "../jobs/options.ts";
import { pageJob } from "../jobs/page/job.ts";
import { redirectsJob } from "../jobs/redirects/job.ts";
import { mapRow } from "../jobs/redirects/map.ts";
import { robotsJob } from "../jobs/robots.ts";
import { sitemapCheckJob } from "../jobs/sitemap/check.ts";
import { siteSitemapJob } from "../jobs/sitemap/from-site.ts";
import { type RunOptions, runOnNetwork } from "../node/run.ts";
import { toByteString } from "../robots/bytes.ts";
import { cannotFetch } from "../site/source.ts";

const LONGEST_URL = 8192;

/** Only these fields of a request are passed to a job. */
const requestSchema = z.object({
  url: text.check(z.maxLength(LONGEST_URL, "is too long")),
  crawler: z.optional(text),
  pages: z.optional(pageCount),
  as: z.optional(text),
  rate: z.optional(rate),
  without: z.optional(texts),
  /** Asks for the lines of a snapshot as they are gathered. */
  snapshot: flag,
  screenshot: flag,
  /** Rows of a map of redirects. */
  rows: z.optional(z.array(mapRow).check(z.maxLength(SERVER_LIMITS.pagesPerJob, "has too many"))),
});

export type JobRequest = z.output<typeof requestSchema>;

export function readJobRequest(body: string, { keyed }: { keyed: boolean }): JobRequest {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new CanicrawlError("invalid-input", 'The body must be JSON, such as {"url": "example.com"}.');
  }
  const request = parse(requestSchema, json);
  typedUrl(request.url);
  parse(oneCrawler, request.crawler);
  if (!keyed && (request.pages ?? 0) > SERVER_LIMITS.pagesPerJob)
    throw new CanicrawlError(
      "invalid-input",
      `This server checks up to ${SERVER_LIMITS.pagesPerJob} pages. The command has no such limit.`,
    );
  return request;
}

interface Extras {
  /** A crawl's page limit, if the request sets none. */
  maxPages?: number;
  record(line: string): void;
}

interface ServedJob {
  /** It parses pages or sitemaps, so fewer run at once. */
  heavy: boolean;
  run(request: JobRequest, options: RunOptions<never> & Extras): Promise<unknown>;
}

export const JOBS: Record<string, ServedJob> = {
  robots: {
    heavy: false,
    async run({ url }, options) {
      const { facts, ...source } = await runOnNetwork(robotsJob, { url }, options);
      if (facts.kind !== "failed") return { ...source, facts: { ...facts, bytes: "" }, base64: btoa(facts.bytes) };
      if (facts.code === "private-address") throw cannotFetch(source.name, facts);
      return { ...source, facts, base64: "" };
    },
  },
  page: {
    heavy: true,
    async run({ url, crawler, screenshot: wantsPicture }, options) {
      const pages: object[] = [];
      let screenshot: string | undefined;
      const keep = (png: Uint8Array): void => {
        screenshot = Buffer.from(png).toString("base64");
      };
      const input = { urls: [typedUrl(url).href], crawler, screenshot: wantsPicture ? keep : undefined };
      await runOnNetwork(pageJob, input, { ...options, rows: (batch) => pages.push(...batch) });
      return { ...pages[0], screenshot };
    },
  },
  sitemap: {
    heavy: true,
    async run({ url, ...request }, options) {
      const rows: unknown[][] = [];
      const report = await runOnNetwork(
        sitemapCheckJob,
        { ...request, source: url },
        { ...options, rows: (batch) => rows.push(batch) },
      );
      return { ...report, rows: rows.flat().slice(0, SERVER_LIMITS.urlsPerJob) };
    },
  },
  audit: {
    heavy: true,
    run: ({ url: target, as, pages, snapshot }, { maxPages, record, ...options }) =>
      runOnNetwork(
        auditJob,
        { target, as, maxPages: pages ?? maxPages, record: snapshot ? record : undefined },
        { ...options, rows() {} },
      ),
  },
  redirects: {
    heavy: true,
    run: ({ url, as, rows = [] }, options) =>
      runOnNetwork(redirectsJob, { map: rows, origin: url, as }, { ...options, rows() {} }),
  },
  "site-sitemap": {
    heavy: true,
    async run({ url: target, as, pages, without }, { maxPages, ...options }) {
      const files: Record<string, string> = {};
      const save = (name: string, bytes: Uint8Array): void => {
        files[name] = toByteString(bytes);
      };
      return {
        report: await runOnNetwork(siteSitemapJob, { target, as, maxPages: pages ?? maxPages, without, save }, options),
        files,
      };
    },
  },
};
