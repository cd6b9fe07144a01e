import type { Crawler } from "./crawler.ts";

const PHONE =
  "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

/** The exact strings that these two crawlers send, since some firewall rules match the whole User-Agent. */
const KNOWN: Record<string, string> = {
  Googlebot: `${PHONE} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)`,
  Bingbot:
    "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
};

/** Null for a token that sends no requests, or that cannot stand in a header. */
export function userAgentOf({ name, controlOnly, preference }: Crawler): string | null {
  if (controlOnly || preference || !/^\w[ -~]*$/.test(name)) return null;
  return Object.hasOwn(KNOWN, name)
    ? (KNOWN[name] as string)
    : `Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ${name}/1.0)`;
}
