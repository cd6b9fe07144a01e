// Chooses the one origin that a sitemap lists: the base URL's, or else that of most of the list's URLs.

import { ensure, sumOf } from "../../core/collections.ts";
import { ChoiceNeeded } from "../../core/errors.ts";
import { count, list, quote } from "../../core/text.ts";
import { toTarget } from "../../core/url.ts";
import { PREVIEW_ROWS } from "../../url-list/row.ts";

/** The share of the full URLs that one origin needs in order to be chosen. */
const BULK = 0.9;
/** In a list of paths, full URLs below this share may be strays, so they do not decide the origin. */
const ENOUGH_FOR_PATHS = 0.1;
const MOST_CHOICES = 12;

interface Site {
  origin: string;
  urls: number;
  preview: string[];
}

/** The largest first. */
function sitesOf(urls: Iterable<string>): Site[] {
  const sites = new Map<string, Site>();
  for (const url of urls) {
    const origin = toTarget(url)?.origin;
    if (!origin) continue;
    const site = ensure(sites, origin, () => ({ origin, urls: 0, preview: [] }));
    if (site.urls++ < PREVIEW_ROWS) site.preview.push(url);
  }
  return [...sites.values()].sort((a, b) => b.urls - a.urls);
}

function question(cause: string, sites: readonly Site[]): ChoiceNeeded {
  const label = ({ origin, urls }: Site): string => `${origin} (${count(urls, "URL")})`;
  const choices = sites
    .slice(0, MOST_CHOICES)
    .map((site) => ({ value: site.origin, label: label(site), preview: site.preview }));
  return new ChoiceNeeded(`${cause} ${list(sites.map(label), 4)}.`, "base", choices);
}

function bareHost(origin: string): string {
  return new URL(origin).hostname.replace(/^www\./, "");
}

/** The origin to list. It differs from the base's only where the files are served from another host than the pages. */
export function listedSite(urls: ReadonlyMap<string, unknown>, base: URL | undefined): string {
  const sites = sitesOf(urls.keys());
  if (base && sites.some(({ origin }) => origin === base.origin)) return base.origin;
  const [largest] = sites;
  const full = sumOf(sites, ({ urls }) => urls);
  if (!largest || full < urls.size * ENOUGH_FOR_PATHS) {
    const path = [...urls.keys()].find((url) => url.startsWith("/")) ?? "";
    throw new ChoiceNeeded(`The list has paths with no site, such as ${quote(path)}.`, "base");
  }
  if (largest.urls < full * BULK) throw question("A sitemap lists one site, and the URLs are on", sites);
  if (base && bareHost(base.origin) === bareHost(largest.origin))
    throw question(`Scheme, www and port must match, and no URL is on ${base.origin}. They are on`, sites);
  return largest.origin;
}
