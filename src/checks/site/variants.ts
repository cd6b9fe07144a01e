// Rules about a site's http, https, www and bare-host variants, each of which has its own robots.txt.

import { isAddress, isLocalhost } from "../../core/site.ts";
import { list } from "../../core/text.ts";
import { withOtherWww } from "../../core/url.ts";
import { diffCompiled } from "../../proof/diff.ts";
import type { SiteRules } from "../../site/rules.ts";
import { isKnown } from "../../site/source.ts";
import { type Example, rulesAbout } from "../rule.ts";

export interface Variant {
  origin: string;
  status: number | null;
  /** `absent`: no answer at all, which is no fault. */
  state: "same" | "different" | "no-file" | "error" | "absent";
  /** How its rules differ from the main file's, where both are known. */
  difference?: string;
}

/** None for an IP address, localhost or an explicit port. */
export function variantsOf({ hostname, port, origin }: URL): string[] {
  if (port || isAddress(hostname) || isLocalhost(hostname) || !hostname.includes(".")) return [];
  const hosts = [hostname, withOtherWww(hostname)];
  return hosts.flatMap((host) => [`https://${host}`, `http://${host}`]).filter((each) => each !== origin);
}

export function compareVariant(main: SiteRules, { source, robots }: SiteRules): Variant {
  const variant = { origin: source.origin ?? source.name, status: source.status };
  if (source.state === "unreachable") return { ...variant, state: source.failure ? "absent" : "error" };
  const state = source.state === "none" ? "no-file" : "different";
  if (!isKnown(main.source)) return { ...variant, state };
  const {
    equivalent,
    changes: [change],
  } = diffCompiled(main.robots, robots);
  if (equivalent) return { ...variant, state: "same" };
  const difference = change
    ? `${change.example} is ${change.becomes} there for ${list(change.crawlers, 1)}, and not on the main site`
    : "the two could not be proved alike";
  return { ...variant, state, difference };
}

const rule = rulesAbout<Variant>();

const fix = "Redirect every URL of that variant, robots.txt included, to the main site.";
const WWW = "https://www.example.com/robots.txt";
const MAIN: Example = { "/": {}, "/robots.txt": "User-agent: *\nDisallow: /cart/\n" };
const good: Example = { ...MAIN, [WWW]: { status: 301, headers: { location: "https://example.com/robots.txt" } } };

export const VARIANT_RULES = [
  rule({
    id: "variant-fails",
    severity: "warning",
    explanation: "The robots.txt of the www or http variant answers with a server error.",
    fix,
    bad: { ...MAIN, [WWW]: { status: 500 } },
    good,
    check: ({ state, origin, status }) =>
      state === "error" && {
        cause: origin,
        message: `${origin}/robots.txt answers ${status}, so Google does not crawl that variant or see its redirects.`,
      },
  }),
  rule({
    id: "variant-differs",
    severity: "warning",
    explanation: "The www or http variant has other rules than the main site.",
    fix,
    bad: { ...MAIN, [WWW]: "User-agent: *\nDisallow: /\n" },
    good,
    check: ({ state, origin, difference }) =>
      state === "different" &&
      difference !== undefined && {
        cause: origin,
        message: `${origin}/robots.txt differs from the main file: ${difference}.`,
      },
  }),
  rule({
    id: "variant-no-file",
    severity: "note",
    explanation: "The www or http variant answers, but has no robots.txt.",
    fix,
    bad: { ...MAIN, [WWW]: { status: 404 } },
    good,
    check: ({ state, origin, status, difference }) =>
      state === "no-file" &&
      difference !== undefined && {
        cause: origin,
        message: `${origin}/robots.txt answers ${status}, so nothing is blocked on that variant.`,
      },
  }),
] as const;
