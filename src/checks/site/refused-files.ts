// Detects a robots.txt or a sitemap that the server gives to us, but not under the crawler's name.

import { clip } from "../../core/text.ts";
import { PROBE_RULES } from "../page/probes.ts";
import { rulesAbout } from "../rule.ts";

/** A file that we got, and then asked for under the crawler's name. */
export interface FileByName {
  url: string;
  crawler: string;
  /** The error that it gave for that name alone, if any. */
  refusal: number | null;
}

const ROBOTS = "User-agent: *\nAllow: /\n";
const SITE = { "/": {}, "/sitemap.xml": "https://example.com/\n" };

export const REFUSED_FILE_RULES = [
  rulesAbout<{ filesByName: readonly FileByName[] }>()({
    id: "differs-by-user-agent",
    severity: "warning",
    explanation:
      "Asked for under the crawler's name, robots.txt or a sitemap gives an error. A firewall that verifies addresses may refuse only us.",
    fix: PROBE_RULES[0].fix,
    bad: { ...SITE, "/robots.txt": { text: ROBOTS, forGooglebot: { status: 503 } } },
    good: { ...SITE, "/robots.txt": ROBOTS },
    check: ({ filesByName }) =>
      filesByName
        .filter(({ refusal }) => refusal !== null)
        .map(({ url, crawler, refusal }) => ({
          url,
          cause: url,
          message: `At ${clip(url)} the server answers ${refusal} to ${crawler}'s name, and gives the file to ours.`,
        })),
  }),
] as const;
