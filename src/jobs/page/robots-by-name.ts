// A server may send the crawler's name another robots.txt than the one that a page was judged by.

import { asUncertain, type PageResult } from "../../checks/page/judge.ts";
import { closes, REFUSED_FILE_RULES, refusalText } from "../../checks/site/refused-files.ts";
import { findingOnName } from "../../checks/site/sections.ts";
import { urlOf } from "../../core/url.ts";
import { filesByName } from "../../crawl/files-by-name.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { Site } from "../../site/site.ts";

/** The page, in doubt if its site's robots.txt shuts out that name. */
export async function withRobotsByName(site: Site, page: PageResult, crawler: Crawler): Promise<PageResult> {
  if (page.finalState !== "indexable" || findingOnName(page)) return page;
  const [file] = await filesByName(
    site,
    await site.rules(urlOf(page.finalUrl ?? page.url).origin),
    { pages: [page] },
    crawler,
  );
  if (!file || !closes(file, page)) return page;
  const [{ id, severity, fix }] = REFUSED_FILE_RULES;
  const finding = { id, severity, line: null, message: refusalText(file), fix, uncertain: true } as const;
  return { ...asUncertain(page), findings: [finding, ...page.findings] };
}
