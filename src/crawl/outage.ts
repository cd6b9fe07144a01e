// Tells a site that has stopped answering us from one that only has a broken or private section.

import { notAsked, type PageResult } from "../checks/page/judge.ts";
import { isTemporaryFailure, isTurnedAway, wasNotRequested } from "../core/fetcher.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { urlOf } from "../core/url.ts";
import type { Site } from "../site/site.ts";
import { isForbidden } from "../site/source.ts";

export type Outage = "down" | "turned-away";

function isFailure({ status, finalState }: PageResult): boolean {
  return status === null ? finalState === "unknown" : isTemporaryFailure(status) || isForbidden({ status });
}

export class OutageWatch {
  /** A snapshot did not say how a check went, as those of early releases do not. */
  isInDoubt = false;
  readonly #site: Site;
  #failures = 0;
  #rechecks = 0;
  #hasRefusals = false;
  #lastGood: string | undefined;

  constructor(site: Site) {
    this.#site = site;
  }

  /** Takes note of each page in turn, and says whether the crawl should end. */
  async after(page: PageResult): Promise<Outage | undefined> {
    if (page.finalState === "blocked" || page.reason === "leaves-site" || notAsked(page)) return undefined;
    if (page.status === 200 && !page.redirected) this.#lastGood = page.url;
    this.#hasRefusals ||= isForbidden(page);
    this.#failures = isFailure(page) ? this.#failures + 1 : 0;
    if (this.#failures < CRAWL_LIMITS.failures) return undefined;
    this.#failures = 0;
    // A site that is all behind a login is answering.
    return this.#lastGood ? this.#recheck(this.#lastGood) : isForbidden(page) ? undefined : "down";
  }

  /** A firewall that shuts us out near the end leaves only a few refusals, which look like private pages. */
  async atEnd(): Promise<Outage | undefined> {
    const outage = this.#hasRefusals && this.#lastGood && (await this.#recheck(this.#lastGood));
    return outage === "turned-away" ? outage : undefined;
  }

  /** Asks again for a page that worked. */
  async #recheck(href: string): Promise<Outage | undefined> {
    const facts = await this.#site.pageAgain(urlOf(href), ++this.#rechecks);
    if (facts.kind === "unknown") this.isInDoubt = true;
    else if (facts.kind === "failed")
      return facts.code === "challenged" ? "turned-away" : wasNotRequested(facts) ? undefined : "down";
    else if (isTurnedAway(facts.status)) return "turned-away";
    else if (isTemporaryFailure(facts.status)) return "down";
    return undefined;
  }
}
