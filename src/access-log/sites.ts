// Parses the site field of a log, which is `host`, `host:port` or a whole origin.

import { ensure } from "../core/collections.ts";
import { detached } from "../core/text.ts";
import { httpUrl } from "../core/url.ts";

/** Caps the cache of parsed sites, since scanners send endless made-up host names. */
const MAX_CACHED_SITES = 10_000;

type SiteReader = (site: string) => string | null;

/** Returns a caching parser, which gives null for a value that is not a valid host. */
function siteReader(read: (url: URL) => string): SiteReader {
  const known = new Map<string, string | null>();
  const parse = (site: string): string | null => {
    const url = httpUrl(site.includes("://") ? site : `${/:(?!443$)\d+$/.test(site) ? "http" : "https"}://${site}`);
    return url && read(url);
  };
  return (site) => {
    if (known.size === MAX_CACHED_SITES) known.clear();
    return known.get(site) ?? ensure(known, detached(site), () => parse(site));
  };
}

/** Identifies a site by host name only: behind a proxy, the logged port and scheme are not the visitor's. */
export function hostReader(): SiteReader {
  return siteReader(({ hostname }) => hostname);
}

/** Maps a logged site to its origin, or to `ours` if the two have the same host name. */
export function originReader(ours: string | null | undefined): SiteReader {
  const ourHost = httpUrl(ours ?? "")?.hostname;
  return siteReader((url) => (ours && url.hostname === ourHost ? ours : url.origin));
}
