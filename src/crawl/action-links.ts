// A crawl that carries credentials follows no link that looks like an action.

import { LISTED_OCCURRENCES, PAGE_LIMITS } from "../core/limits.ts";
import { clip, count, detached, list } from "../core/text.ts";
import { addressOf } from "../core/url.ts";
import { isAction, isActionLink } from "../page/actions.ts";

export class ActionLinks {
  readonly #home: URL;
  readonly #isListed: (address: string) => boolean;
  readonly #left = new Set<string>();

  /** A URL that a sitemap or the user lists is a page, whatever it looks like. */
  constructor(home: URL, isListed: (address: string) => boolean) {
    this.#home = home;
    this.#isListed = isListed;
  }

  #leave(url: URL): boolean {
    const address = addressOf(url);
    if (url.origin !== this.#home.origin || this.#isListed(address)) return false;
    if (this.#left.size < PAGE_LIMITS.urls) this.#left.add(detached(address));
    return true;
  }

  /** `isMarked` is for a link whose attributes say what it does. */
  leavesLink(url: URL, isMarked = false): boolean {
    return (isMarked || isActionLink(url)) && this.#leave(url);
  }

  /** For where a redirect or a canonical leads. A token there is mostly part of logging in. */
  leavesTarget(url: URL): boolean {
    return isAction(url) && this.#leave(url);
  }

  wasLeft(url: URL): boolean {
    return this.#left.has(addressOf(url));
  }

  /** The first that were left, but for those that a plain link led to as well. */
  notFollowed(wasChecked: (address: string) => boolean): string[] {
    return [...this.#left]
      .filter((address) => !wasChecked(address))
      .sort()
      .slice(0, LISTED_OCCURRENCES);
  }
}

export function notFollowedText(urls: readonly string[]): string {
  const links = count(urls.length, "link that looks like an action was", "links that look like actions were");
  const named = list(
    urls.map((url) => clip(url)),
    10,
  );
  return `The crawl carried credentials, so ${links} not followed: ${named}. To have one checked, list it in a sitemap, or crawl without credentials.`;
}
