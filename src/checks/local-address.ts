import { isLocalName } from "../core/site.ts";
import { quote } from "../core/text.ts";
import { NO_ORIGIN, urlOf } from "../core/url.ts";
import type { Problem } from "./rule.ts";

export const LOCAL_ADDRESS_FIX = "Set the site's public address in the build, and build it again.";

/** Reports a URL that only its author's machine can open. `site` is the origin that names the URL, if known. */
export function localAddressProblem(what: string, href: string, site: string | null): Problem | undefined {
  if (!/^(?:file:|https?:\/\/(?:[^/]*localhost|[\d[]))/i.test(href)) return undefined;
  const url = URL.parse(href);
  const own = site && site !== NO_ORIGIN ? new URL(site).hostname : null;
  if (!url || url.hostname === own || !(url.protocol === "file:" || isLocalName(url.hostname))) return undefined;
  return {
    severity: own && !isLocalName(own) ? "error" : "warning",
    cause: what,
    message: `The ${what} ${quote(href)} is a local address, which no crawler can reach.`,
  };
}

/** Whether a public URL's redirects end at a local address. */
export function endsAtLocalAddress({ url, finalUrl }: { url: string; finalUrl: string | null }): boolean {
  return localAddressProblem("target", finalUrl ?? "", urlOf(url).origin)?.severity === "error";
}
