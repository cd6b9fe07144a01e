// Everything that was gathered about one URL. Judging it needs no network and no clock.

import type { Crawler } from "../../crawlers/crawler.ts";
import type { Directives } from "../../page/directives.ts";
import type { DocumentFacts, FailedFacts, RenderFacts } from "../../page/facts.ts";
import type { Page } from "../../page/page.ts";
import type { Redirect } from "../../page/redirect.ts";
import type { Canonical } from "../../page/relations.ts";
import type { Resource } from "../../page/resources.ts";
import type { Verdict } from "../../robots/robots.ts";
import type { SiteRules } from "../../site/rules.ts";

export interface Scripts {
  served: Page;
  facts: RenderFacts;
}

/** The same URL, asked for under a crawler's name and under ours. */
export interface Probe {
  crawler: Crawler;
  ours: Step;
  theirs: Step;
}

/** What came of asking for one URL as a crawler would: robots.txt first. */
export type Step = {
  url: URL;
  robots: { rules: SiteRules; verdict: Verdict } | null;
} /** `page` is as its scripts left it, where they were run. */ & (
  | { kind: "page"; page: Page; scripts?: Scripts }
  | { kind: "redirect"; page: Page; scripts?: Scripts; redirect: Redirect }
  /** `behind` is the page that the crawler will not see, where we looked. */
  | { kind: "blocked"; behind: Page | null }
  /** `at` is the URL or its robots.txt. */
  | { kind: "failed"; at: string; failure: FailedFacts }
  /** `isAction` is a URL that was left alone because we carry credentials. */
  | { kind: "unknown"; isAction?: true }
);

export interface Visit {
  crawler: Crawler;
  now: number;
  /** Only the last can be anything but a redirect. If it is one too, the chain was given up as `end` says. */
  steps: [Step, ...Step[]];
  last: Step;
  end: "arrived" | "loop" | "too-long" | "not-followed";
  /** False for a file whose URL was not given. */
  hasAddress: boolean;
  /** Other URLs were checked in the same run, so a 429 may be our own doing. */
  isOneOfMany: boolean;
  /** The page's resources, by their origin's rules. Those are null where they could not be had. */
  resources: { origin: string; rules: SiteRules | null; resources: Resource[] }[];
  /** Where the canonical leads, if that is another URL. */
  canonicalTarget: Step | null;
  probes: Probe[];
}

/** A visit that ends at something to index. */
export interface Landing extends Visit {
  page: Page;
  directives: Directives;
  canonical: Canonical | null;
  /** The canonical, where it is known to be another URL. */
  elsewhere: Canonical | null;
}

/** And at HTML. */
export interface HtmlLanding extends Landing {
  document: DocumentFacts;
}
