// Distinguishes a site that has stopped answering from one that only has a broken or private section.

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
  /** Set if a snapshot has no record of a recheck, as is the case with those from early releases. */
  isInDoubt = false;
  readonly #site: Site;
  #failures = 0;
  #rechecks = 0;
  #hasRefusals = false;
  #lastGood: string | undefined;

  constructor(site: Site) {
    this.#site = site;
  }

  /** Records each judged page, and returns the outage if the crawl should end. */
  async after(page: PageResult): Promise<Outage | undefined> {
    if (page.finalState === "blocked" || page.reason === "leaves-site" || notAsked(page)) return undefined;
    if (page.status === 200 && !page.redirected) this.#lastGood = page.url;
    this.#hasRefusals ||= isForbidden(page);
    this.#failures = isFailure(page) ? this.#failures + 1 : 0;
    if (this.#failures < CRAWL_LIMITS.failures) return undefined;
    this.#failures = 0;
    // With no good page to recheck, 401 or 403 means that the whole site needs a login, not that it is down.
    return this.#lastGood ? this.#recheck(this.#lastGood) : isForbidden(page) ? undefined : "down";
  }

  /** Rechecks at the end, since a firewall that blocks us late causes only a few refusals, like private pages. */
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
