import type { PageResult } from "../checks/page/judge.ts";
import { Lru } from "../core/lru.ts";

const KINDS_OF_PART = 5000;

/** Saves memory by sharing one copy of the findings and directives that pages of one template have in common. */
export class SharedParts {
  readonly #parts = new Lru<unknown>(KINDS_OF_PART, Infinity);

  #one<Part>(part: Part): Part {
    const key = JSON.stringify(part);
    const known = this.#parts.get(key);
    if (known === undefined) this.#parts.set(key, part);
    return (known ?? part) as Part;
  }

  share(page: PageResult): PageResult {
    const { url, finalUrl, canonical } = page;
    // Equal strings are separate copies, and most pages have their own URL four times.
    const own = <Href>(href: Href): Href => (href === url ? (url as Href) : href);
    return {
      ...page,
      finalUrl: own(finalUrl),
      canonical: canonical && { ...canonical, url: own(canonical.url) },
      hops: page.hops.map((hop) => ({ ...hop, url: own(hop.url) })),
      findings: this.#one(page.findings),
      directives: this.#one(page.directives),
      blockedResources: this.#one(page.blockedResources),
    };
  }
}
