// Everything that was gathered about one URL. Judging it needs no network and no clock.

import type { RulePlace } from "../../core/hosts.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { Directives } from "../../page/directives.ts";
import type { DocumentFacts, FailedFacts, HostFacts, RenderFacts, ScriptEffect } from "../../page/facts.ts";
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

/** The responses for one URL, requested with a crawler's User-Agent and with ours. */
export interface Probe {
  crawler: Crawler;
  ours: Step;
  theirs: Step;
  /** Their page lacks our text, however often each is asked for. */
  hasOtherText?: boolean;
  /** The id of a finding that only their page has, and that puts it in doubt. */
  doubt?: string;
  /** It is of a file that the rendered page needs. */
  isOfResource?: boolean;
}

/** The result of requesting one URL as a crawler would, checking robots.txt first. */
export type Step = {
  url: URL;
  robots: { rules: SiteRules; verdict: Verdict } | null;
} /** `page` is as its scripts left it, where they were run. */ & (
  | { kind: "page"; page: Page; scripts?: Scripts }
  | { kind: "redirect"; page: Page; scripts?: Scripts; redirect: Redirect }
  /** `behind` is the blocked page, if we fetched it anyway. */
  | { kind: "blocked"; behind: Page | null }
  /** `at` is the URL that failed: the page's or its robots.txt's. */
  | { kind: "failed"; at: string; failure: FailedFacts }
  /** `isAction`: the URL looks like an action, such as logout, and was not requested because we send credentials. */
  | { kind: "unknown"; isAction?: true; byHost?: HostFacts }
);

export function hostFactsAt(step: Step): HostFacts | undefined {
  return "page" in step ? step.page.byHost : step.kind === "unknown" ? step.byHost : undefined;
}

export interface ResourceAnswer {
  /** Why a crawler cannot use it, to follow its name. */
  failure?: string;
  /** The failure may be only for this tester: a refusal or no answer, or a limit on us that says nothing of the file. */
  unseen?: "refused" | "limited";
  /** It was refused, and a page that uses it was still served after that. */
  failsAlone?: boolean;
  effect?: ScriptEffect | null;
  /** Full URLs. */
  imports?: string[];
  rule?: RulePlace;
}

export interface AskedResource {
  url: string;
  /** At the end of its redirects. Undefined where that was not asked for. */
  answer: ResourceAnswer | undefined;
}

export interface Visit {
  crawler: Crawler;
  now: number;
  /** All but the last are redirects. If the last is one too, `end` says why the chain was given up. */
  steps: [Step, ...Step[]];
  last: Step;
  end: "arrived" | "loop" | "too-long" | "not-followed";
  /** False for a file whose URL was not given. */
  hasAddress: boolean;
  /** Other URLs were checked in the same run, so a 429 may be our own doing. */
  isOneOfMany: boolean;
  /** The page's resources, by origin. `rules` is null where that origin's robots.txt was not available, as where it `isDown`. */
  resources: { origin: string; rules: SiteRules | null; isDown: boolean; resources: Resource[] }[];
  /** Where the canonical leads, if that is another URL. */
  canonicalTarget: Step | null;
  /** The answer for an image of the site's that is the page's whole body. */
  onlyImage?: Step;
  /** The answers for its own stylesheets, where it is asked for by name outside a crawl. */
  styles?: AskedResource[];
  probes: Probe[];
}

/** A visit that ends at a page with content to index. */
export interface PageVisit extends Visit {
  page: Page;
  directives: Directives;
  canonical: Canonical | null;
  /** The canonical, where it is known to be another URL. */
  elsewhere: Canonical | null;
}

export interface HtmlVisit extends PageVisit {
  document: DocumentFacts;
}

/** Null where it was not fetched, or gave no answer. */
export function statusOf(step: Step): number | null {
  return "page" in step ? step.page.status : null;
}
