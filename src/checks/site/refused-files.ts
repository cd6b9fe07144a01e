// Detects a robots.txt, a sitemap or a stylesheet that the server gives to us, but not under the crawler's name.

import { clip } from "../../core/text.ts";
import { asUncertain, type PageResult } from "../page/judge.ts";
import { PROBE_RULES } from "../page/probes.ts";
import { rulesAbout } from "../rule.ts";

/** A file that we got, and then asked for under the crawler's name. */
export interface FileByName {
  url: string;
  crawler: string;
  /** What the server does for that name alone, as in "answers 503", if that keeps the file or the site from it. */
  refusal: string | null;
  /** It is a robots.txt that keeps the crawler from the whole site, by its rules or by a server error or no answer. */
  closesSite: boolean;
  /** Otherwise, the pages that it alone blocks. */
  blocks?: ReadonlySet<string>;
}

export function refusalText({ url, crawler, refusal }: FileByName): string {
  return `At ${clip(url)} the server ${refusal} to ${crawler}'s name, and not to ours.`;
}

export function closes({ closesSite, blocks }: FileByName, { finalUrl }: PageResult): boolean {
  return closesSite || blocks?.has(finalUrl ?? "") === true;
}

export function withDoubtFrom<Page extends PageResult>(files: readonly FileByName[], page: Page): Page {
  return page.finalState === "indexable" && files.some((file) => closes(file, page)) ? asUncertain(page) : page;
}

const ROBOTS = "User-agent: *\nAllow: /\n";
const SITE = { "/": {}, "/sitemap.xml": "https://example.com/\n" };

export const REFUSED_FILE_RULES = [
  rulesAbout<{ filesByName: readonly FileByName[] }>()({
    id: "differs-by-user-agent",
    severity: "warning",
    explanation:
      "Asked for under the crawler's name, robots.txt, a sitemap or one of a crawl's most used stylesheets gives no answer, an error, a redirect or a page of HTML, robots.txt blocks pages that ours allows, or a sitemap has under half of our URLs or starts with others. A firewall that verifies addresses may refuse only us.",
    fix: PROBE_RULES[0].fix,
    bad: { ...SITE, "/robots.txt": { text: ROBOTS, forGooglebot: { status: 503 } } },
    good: { ...SITE, "/robots.txt": ROBOTS },
    check: ({ filesByName }) =>
      filesByName
        .filter(({ refusal }) => refusal !== null)
        .map((file) => ({ url: file.url, cause: file.url, message: refusalText(file) })),
  }),
] as const;
