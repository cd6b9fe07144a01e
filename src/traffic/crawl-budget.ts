// Where search crawlers' requests go.

import { Counter } from "../core/counter.ts";
import { LOG_LIMITS } from "../core/limits.ts";
import { CHOOSES_CONTENT } from "../core/parameters.ts";
import type { CrawlBudgetSummary, RequestCount } from "./result.ts";

const LISTED = 10;
const LONGEST_NAME = 100;
const READ_PARAMETERS = 20;
/** The first folder, or a page at the top that is asked with a query, as in /search?q=. */
const SECTION = /^\/[^/?]+[/?]/;
const RESOURCE = /\.(?:css|m?js|json|xml|png|jpe?g|gif|webp|avif|svg|ico|woff2?)$/i;
/** Sections that seldom hold a page worth finding. */
const MINOR_SECTION =
  /^\/(?:search|suche|find|cart|basket|checkout|stats|login|wishlist|compare|filters?|calendar|print)[/?]$/i;
const SESSION = /sess|^(?:sid|gclid|fbclid|msclkid)$/i;

export function topByRequests(counter: Counter): RequestCount[] {
  return counter.top(LISTED).map(([name, requests]) => ({ name, requests }));
}

export class CrawlBudgetUsage {
  #requests = 0;
  readonly #sections = new Counter(LOG_LIMITS.keys);
  readonly #parameters = new Counter(LOG_LIMITS.keys);
  readonly #ofResources = new Counter(LOG_LIMITS.keys);

  add(path: string): void {
    this.#requests++;
    this.#sections.add((SECTION.exec(path)?.[0] ?? "/").slice(0, LONGEST_NAME));
    const query = path.indexOf("?");
    if (query < 0) return;
    const pairs = path.slice(query + 1).split("&", READ_PARAMETERS);
    const isResource = RESOURCE.test(path.slice(0, query));
    for (const name of new Set(pairs.map((pair) => pair.split("=", 1).join().slice(0, LONGEST_NAME)))) {
      if (name) this.#parameters.add(name);
      if (isResource) this.#ofResources.add(name);
    }
  }

  static total(usages: readonly CrawlBudgetUsage[]): CrawlBudgetSummary {
    const all = new CrawlBudgetUsage();
    for (const each of usages) {
      all.#requests += each.#requests;
      all.#sections.addAll(each.#sections);
      all.#parameters.addAll(each.#parameters);
      all.#ofResources.addAll(each.#ofResources);
    }
    const [sections, parameters] = [topByRequests(all.#sections), topByRequests(all.#parameters)];
    const isMinor = ({ name }: RequestCount): boolean =>
      /^\w[\w.-]*$/.test(name) && !all.#ofResources.has(name) && (SESSION.test(name) || !CHOOSES_CONTENT.test(name));
    return {
      requests: all.#requests,
      sections,
      parameters,
      isExact: all.#sections.isExact && all.#parameters.isExact,
      closable: {
        section: sections.find(({ name }) => MINOR_SECTION.test(name))?.name ?? null,
        parameter: parameters.find(isMinor)?.name ?? null,
      },
    };
  }
}
