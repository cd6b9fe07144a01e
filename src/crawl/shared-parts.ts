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
    return {
      ...page,
      findings: this.#one(page.findings),
      directives: this.#one(page.directives),
      blockedResources: this.#one(page.blockedResources),
    };
  }
}
