// The worst that can be said of one row of a map.

import { endsAtLocalAddress } from "../../checks/local-address.ts";
import { isPermanentHop, type PageResult } from "../../checks/page/judge.ts";
import type { Visit } from "../../checks/page/visit.ts";
import { isSuccess } from "../../core/fetcher.ts";
import { addressOf, isSameSite, pathOf, urlOf } from "../../core/url.ts";
import type { MapRow } from "./map.ts";
import type { RedirectResult } from "./result.ts";

/** Equal for the spellings of one page that servers redirect between. */
export function stemOf(url: string): string {
  const { host, pathname, search } = urlOf(url);
  return (host.replace(/^www\./, "") + pathname.replace(/(?:\/index)?\.\w{3,4}$|\/$/, "") + search).toLowerCase();
}

/** A path as the new URL is on the old URL's site, or on the `site` that the user named. */
function arrives({ from, expected }: MapRow, { hops, redirected }: PageResult, site: URL | undefined): boolean {
  const isExpected = (url: string): boolean => {
    if (!expected?.startsWith("/")) return addressOf(urlOf(url)) === expected;
    return pathOf(url) === expected && [urlOf(from), site ?? []].flat().some((own) => isSameSite(own, urlOf(url)));
  };
  const end = stemOf(hops.at(-1)?.url ?? from);
  return hops.slice(Number(redirected)).some(({ url }) => isExpected(url) && stemOf(url) === end);
}

/** A query may be passed on, or added for a campaign. Where the page's canonical leaves it out, that is where Google ends. */
function withoutQuery(page: PageResult): PageResult {
  const { finalUrl, finalState, canonical, hops, redirected, findings } = page;
  const bare = finalUrl?.split("?", 1)[0];
  if (!bare || !redirected || finalState !== "canonicalised" || canonical?.url !== bare) return page;
  if (findings.some(({ id }) => id.startsWith("canonical-target"))) return page;
  return {
    ...page,
    finalState: "indexable",
    hops: hops.map((hop) => (hop.url === finalUrl ? { ...hop, url: bare } : hop)),
  };
}

export function outcomeOf(row: MapRow, { last }: Visit, judged: PageResult, site?: URL): RedirectResult["outcome"] {
  const page = withoutQuery(judged);
  const { reason, finalState, hops, redirected } = page;
  const behind = last.kind === "blocked" && !redirected ? last.behind : null;
  // A redirect that leaves a preview is not followed, so its target passes unless no crawler can reach it.
  const ending = reason === "leaves-site" ? (endsAtLocalAddress(page) ? "not-a-page" : "indexable") : finalState;
  if (ending === "http-error" || ending === "unknown" || (behind && !isSuccess(behind.status))) return "broken";
  const isMissed = row.expected !== null && ![page, judged].some((each) => arrives(row, each, site));
  if (isMissed && !redirected && (ending !== "blocked" || behind)) return "no-redirect";
  if (ending !== "indexable") return "not-indexable";
  if (isMissed) return "wrong-target";
  if (hops[0]?.robots?.allowed === false) return "blocked";
  if (!hops.every(isPermanentHop)) return "temporary";
  return hops.length > 2 ? "chain" : "right";
}
