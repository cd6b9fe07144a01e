// Counts the home page's links that leave the site.

import type { LinksOut } from "../checks/site/graph.ts";
import { groupBy } from "../core/collections.ts";
import { isLocalName } from "../core/site.ts";
import { addressOf, httpUrl, isFilePath } from "../core/url.ts";
import { linkedUrls, linksWithRel, type Page } from "../page/page.ts";
import { isUnder } from "./source.ts";

export function linksOutOf(page: Page | null, home: URL): LinksOut {
  if (!page?.document) return { above: 0 };
  const urls = linkedUrls(page);
  const styles = linksWithRel(page, "stylesheet").map(({ href }) => httpUrl(href, page.base)?.origin);
  const mayBeOwn = ({ origin, hostname, pathname }: URL): boolean =>
    !isFilePath(pathname) && (isLocalName(hostname) || origin === page.base.origin || styles.includes(origin));
  const others = urls.filter((url) => url.origin !== home.origin && mayBeOwn(url));
  const [most] = [...groupBy(others, ({ origin }) => origin)].sort(([, a], [, b]) => b.length - a.length);
  return {
    above: urls.filter((url) => url.origin === home.origin && !isUnder(addressOf(url), addressOf(home))).length,
    ...(most && { away: { origin: most[0], links: most[1].length } }),
  };
}
