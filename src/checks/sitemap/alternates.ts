// The rule on hreflang links that name a version which cannot be indexed.

import { clip } from "../../core/text.ts";
import { causeText } from "../page/cause.ts";
import type { PageResult } from "../page/judge.ts";
import { isEligible } from "../page/state.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { HOME, urlset } from "./examples.ts";

/** An hreflang link in a sitemap to a URL of the same site that no sitemap lists. */
export interface UnlistedAlternate {
  /** The listed page that it belongs to. */
  url: string;
  file: string;
  line: number;
  href: string;
}

export interface CheckedAlternate extends UnlistedAlternate {
  target: PageResult;
}

export function hreflangTargetProblem(target: PageResult): Problem | undefined {
  if (target.state === "unknown" || isEligible(target.state)) return undefined;
  const cause = target.state === "redirect" ? "redirects" : causeText([target]);
  return { cause, about: target.url, message: `An hreflang link names ${clip(target.url)}, which ${cause}.` };
}

export const HREFLANG_TARGET = {
  id: "hreflang-target",
  severity: "warning",
  explanation: "An hreflang link names a URL that fails, redirects or cannot be indexed, so Google drops the pair.",
  fix: "Name only versions that are published, by their final URLs.",
} as const;

const linkTo = (code: string, path: string): string =>
  `<xhtml:link rel="alternate" hreflang="${code}" href="https://example.com${path}"/>`;
const TRANSLATED = { "/": {}, "/sitemap.xml": urlset(HOME + linkTo("en", "/") + linkTo("de", "/de/")) };

export const ALTERNATE_RULES = [
  rulesAbout<{ listedAlternates: readonly CheckedAlternate[] }>()({
    ...HREFLANG_TARGET,
    bad: { ...TRANSLATED, "/de/": { status: 404 } },
    good: { ...TRANSLATED, "/de/": {} },
    check: ({ listedAlternates }) =>
      listedAlternates.flatMap(({ url, file, line, target }) => {
        const problem = hreflangTargetProblem(target);
        return problem ? { ...problem, url, file, line } : [];
      }),
  }),
] as const;
