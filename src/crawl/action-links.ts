// A crawl that carries credentials follows no link that looks like an action.

import { clip, count, list } from "../core/text.ts";
import { addressOf } from "../core/url.ts";
import { isAction, isActionLink } from "../page/actions.ts";

export interface ActionTest {
  /** `isMarked` is for a link whose attributes say what it does. */
  isLink(url: URL, isMarked?: boolean): boolean;
  /** For the target of a redirect or a canonical, where a token is usually part of a login and not an action. */
  isTarget(url: URL): boolean;
}

/** A URL listed in a sitemap or by the user is never treated as an action. */
export function actionTest(home: URL, isListed: (address: string) => boolean): ActionTest {
  const mayAct = (url: URL): boolean => url.origin === home.origin && !isListed(addressOf(url));
  return {
    isLink: (url, isMarked) => (isMarked || isActionLink(url)) && mayAct(url),
    isTarget: (url) => isAction(url) && mayAct(url),
  };
}

export function notFollowedText(urls: readonly string[]): string {
  const links = count(urls.length, "link that looks like an action was", "links that look like actions were");
  const named = list(
    urls.map((url) => clip(url)),
    10,
  );
  return `The crawl carried credentials, so ${links} not followed: ${named}. To have one checked, list it in a sitemap, or crawl without credentials.`;
}
