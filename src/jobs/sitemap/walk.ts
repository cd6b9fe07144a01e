// Fetches sitemaps, and the sitemaps that they list.

import pMap from "p-map";
import type { CanicrawlError } from "../../core/errors.ts";
import { type Fetcher, isFetchFailure } from "../../core/fetcher.ts";
import { FETCH_LIMITS, SITEMAP_LIMITS } from "../../core/limits.ts";
import { clip, count, figure, quote } from "../../core/text.ts";
import { hrefOf, pathOf } from "../../core/url.ts";
import { download, HttpFailure } from "../download.ts";
import { FileCheck, type Run, type Setting } from "./file-check.ts";

export interface Walk {
  fetcher: Fetcher;
  run: Run;
  /** How to judge a file that is served at `url`. `listedAt` is where the walk that found it began. */
  settingFor(url: URL, listedAt: URL): Promise<Setting>;
}

interface Visit {
  url: URL;
  root: URL;
  /** The indexes above it, and the entry that lists it. */
  ancestors: string[];
  parent?: { check: FileCheck; line: number };
}

export interface Walked {
  checks: FileCheck[];
  notChecked: string[];
  /** What kept a starting URL from giving any answer. */
  failures: CanicrawlError[];
}

function fetchInto(check: FileCheck, { url: start, root }: Visit, { fetcher, run, settingFor }: Walk): Promise<void> {
  return download(fetcher, start, async (url) => {
    const setting = await settingFor(url, root);
    const verdict = setting.rulesFor(url.origin)?.check(run.crawler, pathOf(url.href));
    if (verdict?.line && !verdict.allowed) {
      const cause = `robots.txt line ${verdict.line}, ${quote(verdict.rule ?? "")}`;
      check.log.add("sitemap-blocked", null, `The sitemap itself is blocked for ${run.crawler.name}: ${cause}.`);
    }
    return (reply) => check.read(reply.body, setting);
  });
}

function childrenOf(visit: Visit, check: FileCheck, met: Set<string>, notChecked: string[]): Visit[] {
  const ancestors = [...visit.ancestors, hrefOf(visit.url)];
  if (check.file.kind === "sitemapindex" && visit.parent) {
    visit.parent.check.log.add(
      "nested-index",
      visit.parent.line,
      `${clip(check.file.url)} is itself an index. Google does not follow an index inside an index.`,
    );
  }
  const before = notChecked.length;
  const children = check.children.flatMap(({ loc, line }): Visit[] => {
    if (ancestors.includes(loc))
      check.log.add("circular-index", line, `The index lists ${clip(loc)}, which leads back to it.`);
    else if (met.has(loc)) return [];
    else if (met.size >= SITEMAP_LIMITS.files || ancestors.length > SITEMAP_LIMITS.indexDepth) notChecked.push(loc);
    else {
      met.add(loc);
      return [{ url: new URL(loc), root: visit.root, ancestors, parent: { check, line } }];
    }
    return [];
  });
  if (notChecked.length > before) {
    const limits = `${figure(SITEMAP_LIMITS.files)} files and ${SITEMAP_LIMITS.indexDepth} levels of index`;
    check.skip(
      `Not checked: ${count(notChecked.length - before, "listed sitemap")}, past this check's limits of ${limits}.`,
    );
  }
  check.children.length = 0;
  return children;
}

export async function walkSitemaps(roots: readonly URL[], walk: Walk): Promise<Walked> {
  const walked: Walked = { checks: [], notChecked: roots.slice(SITEMAP_LIMITS.files).map(hrefOf), failures: [] };
  let level = roots.slice(0, SITEMAP_LIMITS.files).map((url): Visit => ({ url, root: url, ancestors: [] }));
  const met = new Set(level.map(({ url }) => hrefOf(url)));

  const visitOne = async (visit: Visit): Promise<[Visit, FileCheck]> => {
    const check = new FileCheck(hrefOf(visit.url), walk.run);
    if (walk.run.urls > walk.run.maxUrls) check.skip("Not checked: the limit of URLs was reached before this file.");
    else {
      await fetchInto(check, visit, walk).catch((error) => {
        if (!isFetchFailure(error)) throw error;
        check.fail(error.message);
        if (error instanceof HttpFailure) check.file.status = error.status;
        else if (!visit.parent) walked.failures.push(error);
      });
    }
    return [visit, check];
  };
  while (level.length > 0) {
    const visited = await pMap(level, visitOne, { concurrency: FETCH_LIMITS.perHost });
    walked.checks.push(...visited.map(([, check]) => check));
    level = visited.flatMap(([visit, check]) => childrenOf(visit, check, met, walked.notChecked));
  }
  return walked;
}
