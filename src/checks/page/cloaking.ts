// How the page that a crawler's name gets differs from ours, where both answer alike.

import { clip, quote } from "../../core/text.ts";
import { addressOf, httpUrl } from "../../core/url.ts";
import { ARTICLE } from "../../page/body.ts";
import type { Page } from "../../page/page.ts";
import { canonicalOf } from "../../page/relations.ts";
import { isShell } from "../../page/rendered.ts";
import { lostShare } from "../../page/sketch.ts";
import { isUnderHeading } from "../../page/stretches.ts";

/** A page for phones may leave out its menus, but keeps more of the text than this. */
const KEPT_TEXT = 0.25;
const SHORTEST_COMPARED = 100;
/** A link or two with no text, as on an icon, may be only for some devices. */
const LOST_LINKS = 4;
/** A hacked site adds text and links for Googlebot alone. */
const [ADDED_TEXT, ADDED_LINKS] = [1000, 5];

function linksOutOf({ document, base, url }: Page): number {
  return document?.anchors.filter(([href]) => (httpUrl(href, base) ?? url).host !== url.host).length ?? 0;
}

/** Where we get scripts, the crawler may rightly be sent what they would draw. */
function additionIn(ours: Page, theirs: Page): string | undefined {
  const { scriptCount = 0, proseLength = 0, textLength = 0, textHash } = ours.document ?? {};
  if (!theirs.document || theirs.document.textHash === textHash) return undefined;
  if (scriptCount > 0 && proseLength < ARTICLE) return undefined;
  if (theirs.document.textLength - textLength >= Math.max(ADDED_TEXT, textLength)) return "much more text";
  const added = linksOutOf(theirs) - linksOutOf(ours);
  return added >= ADDED_LINKS ? `${added} more links to other sites` : undefined;
}

function followedIn({ document }: Page): number {
  return document?.anchors.filter(([, , isNofollow]) => !isNofollow).length ?? 0;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

/** A title may hold a count or lose the site's name, so only one whose words are mostly new is another. */
function isOtherTitle(ours: string, theirs: string): boolean {
  const [known, words] = [new Set(wordsOf(ours)), wordsOf(theirs)];
  return words.filter((word) => !known.has(word)).length * 2 > words.length;
}

/** Without its query, which may hold a session. */
function canonicalIn(page: Page): string {
  return (canonicalOf(page)?.url ?? addressOf(page.url)).replace(/\?.*/, "");
}

export const OTHER_TEXT = "other text";

/** Whether they lack most of our text, or what stands under our heading. Scripts may yet draw a page with no paragraph. */
export function lacksOurText({ document: ours }: Page, { document: theirs }: Page): boolean {
  if (!ours || !theirs || ours.textHash === theirs.textHash) return false;
  if (ours.scriptCount > 0 && !ours.proseLength && !ours.passage) return false;
  const lost = lostShare(ours.sketch ?? [], theirs.sketch ?? []);
  const lead = ours.stretches?.find(isUnderHeading);
  return lost > 0.5 || (lead !== undefined && !theirs.stretches?.includes(lead) && (lost > 0 || !ours.proseLength));
}

/** To follow "200 with". A shell is not compared, since sending crawlers a page that is rendered already is no fault. */
export function differenceIn(ours: Page, theirs: Page): string | undefined {
  if (!ours.document || isShell(ours.document)) return undefined;
  const length = theirs.document?.textLength ?? theirs.shortText?.length ?? Infinity;
  const { textLength, titles } = ours.document;
  if (textLength > 0 && length < (textLength < SHORTEST_COMPARED ? 1 : textLength * KEPT_TEXT))
    return "next to none of the text";
  const [links, kept] = [followedIn(ours), followedIn(theirs)];
  if (theirs.document?.textHash === ours.document.textHash && links - kept >= LOST_LINKS)
    return `the same text and ${kept} of the ${links} links`;
  const title = theirs.document?.titles[0]?.text;
  if (title && titles[0] && isOtherTitle(titles[0].text, title)) return `the title ${quote(title)}`;
  const canonical = canonicalOf(theirs) && canonicalIn(theirs);
  return canonical && canonical !== canonicalIn(ours) ? `the canonical ${clip(canonical)}` : additionIn(ours, theirs);
}

/** Empty data has fewer characters than this, which is half of the longest body that is kept. */
const EMPTY_DATA = 100;

function isHtml({ document, looksLikeHtml }: Page): boolean {
  return document !== null || looksLikeHtml;
}

/** What a script or data seems to be replaced by, to follow "200 with". */
export function standInFor(file: Page): string | undefined {
  if (isHtml(file)) return "a page of HTML";
  return (file.shortText?.length ?? Infinity) < EMPTY_DATA ? "next to nothing" : undefined;
}

/** The same, where ours is the full file. */
export function fileDifferenceIn(ours: Page, theirs: Page): string | undefined {
  return isHtml(ours) || ours.shortText !== undefined ? undefined : standInFor(theirs);
}
