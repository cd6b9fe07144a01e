import type { Finding, Severity } from "../core/finding.ts";
import { detached } from "../core/text.ts";

export interface SitemapFinding extends Finding {
  /** The sitemap's URL or file name. */
  file: string;
  /** How often it occurs in that file. `message` is about the first. */
  count: number;
  /** The first few lines that have it. */
  lines: number[];
}

const LISTED_LINES = 10;

const CATALOGUE = {
  "fetch-failed": ["error", "Make the URL answer 200, or stop listing it."],
  "compression-error": ["error", "Compress the file again."],
  "unsupported-format": ["error", "Serve an XML sitemap, a feed, or a text file with one URL a line."],
  "xml-syntax": ["error", "Mend the XML. In a URL, write & as &amp;."],
  "wrong-namespace": ["error", 'Write xmlns="http://www.sitemaps.org/schemas/sitemap/0.9".'],
  "wrong-encoding": ["error", "Save the file as UTF-8."],
  "too-large": ["error", "Split the file, and list the parts in a sitemap index."],
  "too-many-urls": ["error", "Split the file, and list the parts in a sitemap index."],
  "empty-sitemap": ["error", "List at least one URL, or remove the file."],
  "missing-tag": ["error", "Add it."],
  "repeated-tag": ["error", "Keep one."],
  "invalid-date": ["error", "Write 2026-01-31, or 2026-01-31T09:30:00+01:00."],
  "invalid-value": ["error", "Correct it or leave it out."],
  "invalid-url": ["error", "Write a full, percent-encoded http(s) URL."],
  "relative-url": ["error", "Write the URL with its scheme and host."],
  "nested-index": ["error", "List its sitemaps in the top index instead."],
  "circular-index": ["error", "Remove that entry."],
  "sitemap-blocked": ["error", "Allow the sitemap's URL in robots.txt."],
  "blocked-url": ["error", "Take these URLs out of the sitemap, or allow them."],
  "page-not-indexable": ["error", "List only URLs that answer 200 and may be indexed."],
  "page-redirects": ["warning", "List the final URL instead."],
  "page-canonicalised": ["warning", "List the canonical URL instead."],
  "duplicate-url": ["warning", "List each URL once."],
  "out-of-scope": [
    "warning",
    "List only this site's URLs, and name the sitemap in its robots.txt or submit it in Search Console.",
  ],
  "stray-bytes": ["warning", "Find what prints them, often a plug-in or a blank line in a PHP file."],
  "unknown-tag": ["warning", "Remove it, or put it in a namespace of its own."],
  "invalid-hreflang": ["warning", "Use a language code, such as en or en-GB."],
  "future-date": ["warning", "Give the date on which the page last changed."],
  "robots-forbidden": ["warning", "Let this tester fetch robots.txt, or give the file with --robots."],
  "not-checked": ["warning", undefined],
} as const satisfies Record<string, readonly [Severity, string | undefined]>;

export type SitemapFindingId = keyof typeof CATALOGUE;

/** The findings of one file. Repeats are counted, not kept, so a million bad entries cost nothing. */
export class FindingLog {
  readonly file: string;
  readonly #found = new Map<string, SitemapFinding>();

  constructor(file: string) {
    this.file = file;
  }

  /** Findings of one id and one `cause` fold together. */
  add(id: SitemapFindingId, line: number | null, message: string, cause = ""): void {
    let found = this.#found.get(id + cause);
    if (!found) {
      const [severity, fix] = CATALOGUE[id];
      found = { id, severity, line, message: detached(message), fix, file: this.file, count: 0, lines: [] };
      this.#found.set(id + cause, found);
    }
    found.count++;
    if (line !== null && found.lines.length < LISTED_LINES && found.lines.at(-1) !== line) found.lines.push(line);
  }

  get findings(): SitemapFinding[] {
    return [...this.#found.values()];
  }
}
