// Detects a site whose own links or redirects lead out of it, so that a crawl sees little and finds nothing wrong.

import { isLocalName } from "../../core/site.ts";
import { clip, count, figure } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { linking } from "./examples.ts";
import { isOrdinaryPage } from "./excluded.ts";
import type { SiteGraph } from "./graph.ts";

const FEWEST_LINKS = 3;
const FEWEST_REDIRECTS = 5;

/** Set where the home page's links suggest a build for another address or base path. */
export function strayLinksIn({ linksOut: { above, away }, pages, complete, home }: SiteGraph): Problem | undefined {
  const isAlone = complete && !pages.some(({ depth }) => depth);
  if (away && away.links >= FEWEST_LINKS && (isAlone || isLocalName(urlOf(away.origin).hostname)))
    return {
      url: home,
      cause: "address",
      message: `The home page has ${count(away.links, "link")} to ${clip(away.origin)}, so the site may have been built for another address.`,
      fix: "Set the site's address in its generator or CMS to the public one. If this is a preview, judge it as that address.",
    };
  const message = `The home page has ${count(above, "link")} to other parts of the host, and none to a page under ${home}`;
  // Such a page was made for its address, and is only one of a larger site.
  const isInPlace =
    pages.length === 1 && pages.some(({ url, canonical, inSitemap }) => inSitemap || canonical?.url === url);
  return isAlone && !isInPlace && above >= FEWEST_LINKS ? { url: home, message } : undefined;
}

function redirectsOutOf({ pages, home }: SiteGraph): Problem[] {
  const ordinary = pages.filter((page) => isOrdinaryPage(page, home));
  // The home page and listed pages have findings of their own.
  const leaving = ordinary.filter(
    ({ reason, redirected, depth, inSitemap }) => reason === "leaves-site" && redirected && depth && !inSitemap,
  );
  if (leaving.length < FEWEST_REDIRECTS || leaving.length * 3 <= ordinary.length) return [];
  return leaving.map(({ url, finalUrl, rule }) => ({
    url,
    ...rule,
    cause: "redirects",
    heading: `${figure(leaving.length)} of the ${figure(ordinary.length)} linked pages redirect out of the site, and where they end was not checked.`,
    message: `It redirects to ${clip(finalUrl ?? "")}`,
    fix: "Give one of them the page check, which follows it. If the move is meant, link to the new URLs.",
  }));
}

export const LEAVING_RULES = [
  rulesAbout<SiteGraph>()({
    id: "links-leave-site",
    severity: "warning",
    explanation: `The home page links to a local address, or only to the host of its stylesheet or to other parts of its own host, as after a build for another address or base path. Or over a third of the linked pages, and at least ${FEWEST_REDIRECTS}, redirect out of the site.`,
    fix: "If the site has more pages, set the generator's base path to the one that it is served at.",
    given: { path: "/docs/" },
    bad: { "/docs/": linking("/a/", "/b/", "/c/") },
    good: { "/docs/": linking("/", "/b/", "/c/", "/docs/a/"), "/docs/a/": {} },
    check: (site) => [strayLinksIn(site) ?? [], redirectsOutOf(site)].flat(),
  }),
] as const;
