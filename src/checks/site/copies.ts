// Compares a site's pages with each other, to find copies of its error page and duplicates.

import { groupBy } from "../../core/collections.ts";
import { CRAWL_LIMITS } from "../../core/limits.ts";
import { clip } from "../../core/text.ts";
import { MADE_UP_PATH, pathOf, urlOf } from "../../core/url.ts";
import { lacksContent, scriptFailureOf } from "../page/failure.ts";
import type { PageResult } from "../page/judge.ts";
import { isNamedBy, isNamedBySlug } from "../page/missing.ts";
import { statesOf } from "../page/state.ts";
import { softNotFound } from "../page/verdict.ts";
import type { JudgedPage, PageText } from "./graph.ts";
import { sectionUnder } from "./sections.ts";

/** The allowed difference in text length, since an error page may quote the requested URL. */
export const QUOTED_CHARS = 100;

export interface Copies {
  likeMadeUp: Set<JudgedPage>;
  /** Each duplicate, with the page to keep. */
  duplicates: Map<JudgedPage, JudgedPage>;
}

export function isServed({ reason }: Pick<PageResult, "reason">): boolean {
  return reason === "ok" || reason === "canonicalised";
}

/** An error page with the home page's text says nothing of another page that has it. */
function textOfAnswer({ page, content, errorPage }: JudgedPage, home: JudgedPage | undefined): PageText | undefined {
  if (isServed(page)) return content && { ...content, title: page.title };
  return errorPage?.textHash === home?.content?.textHash ? undefined : errorPage;
}

function folderOf(madeUp: JudgedPage): string {
  return madeUp.page.url.replace(MADE_UP_PATH, "");
}

/**
 * The made-up URLs to ask for in sections, which may have their own answer to a missing page. Those are the sections
 * where most pages have a heading that their URL names, and one does not.
 */
export function madeUpInSections(pages: readonly JudgedPage[], top: string): URL[] {
  const inner = pages.filter(({ page, content }) => content && page.state === "indexable" && page.url.startsWith(top));
  const isNamed = ({ page, content }: JudgedPage): boolean =>
    isNamedBySlug(urlOf(page.url), content?.heading ?? page.title ?? "");
  return [...groupBy(inner, ({ page }) => sectionUnder(top, page.url).slice(1))]
    .flatMap(([section, same]) => {
      const named = section ? same.filter(isNamed).length : 0;
      return named < same.length && named * 2 > same.length ? new URL(top + section + MADE_UP_PATH) : [];
    })
    .slice(0, CRAWL_LIMITS.sections);
}

/** Pages that match the response to a made-up URL. The page of its folder is exempt, as some sites serve that for any URL. */
function madeUpMatches(pages: readonly JudgedPage[], madeUp: JudgedPage): JudgedPage[] {
  const answer = textOfAnswer(madeUp, pages[0]);
  if (!answer?.textHash) return [];
  const home = folderOf(madeUp);
  const isOwnTitle = answer.title !== null && pages[0]?.page.title !== answer.title;
  const isHome = (url: string): boolean =>
    [home, home.slice(0, -1), pages[0]?.page.finalUrl].includes(url.replace(/index\.\w+$/, ""));
  return pages.filter(({ page, content }) => {
    // Script failures are skipped: an app shows the same empty frame for an unknown route and for a missing script.
    if (!content || !isServed(page) || scriptFailureOf(page) || isHome(page.url)) return false;
    // A fallback brings its own canonical. With a query, the URL may be a true variant of that page.
    if (page.reason === "canonicalised" || madeUp.page.reason === "canonicalised")
      return page.reason === "canonicalised" && !page.url.includes("?") && content.textHash === answer.textHash;
    const isAlike = isOwnTitle && page.title === answer.title && content.heading === answer.heading;
    return (
      content.textHash === answer.textHash ||
      (isAlike && Math.abs(content.textLength - answer.textLength) < QUOTED_CHARS)
    );
  });
}

function namedBy({ content }: JudgedPage): string[] {
  return content?.alternates.map(({ url }) => pathOf(url)) ?? [];
}

/** Regional versions often share their text. A copy of one may have its hreflang links, but is not named by them. */
function areVersions(a: JudgedPage, b: JudgedPage): boolean {
  if (a.family !== undefined && a.family === b.family) return true;
  const [ofA, ofB, pathA, pathB] = [namedBy(a), namedBy(b), pathOf(a.page.url), pathOf(b.page.url)];
  const named = [pathA, pathB].filter((path) => ofA.includes(path) || ofB.includes(path));
  // Links that name neither page, as in a build for another address, do not show that they are unrelated.
  if (named.length === 0) return ofA.length > 0 && ofB.length > 0;
  return named.length === 2 && (ofA.includes(pathB) || ofB.includes(pathA));
}

/** `pages` starts with the home page. `madeUp` has the answer at the top first, and then those in sections. */
export function copiesIn(
  pages: readonly JudgedPage[],
  madeUp: readonly JudgedPage[],
  unlinked?: ReadonlySet<JudgedPage>,
): Copies {
  const likeMadeUp = new Set(
    madeUp.flatMap((answer, at) =>
      madeUpMatches(pages, answer).filter(({ page }) => at === 0 || page.url.startsWith(folderOf(answer))),
    ),
  );
  /** The signs that a page is the one to keep, the strongest first. */
  const signs: ((each: JudgedPage) => boolean)[] = [
    ({ page }) => page.url === pages[0]?.page.finalUrl,
    ({ page }) => page.canonical !== null,
    ({ inSitemap }) => inSitemap,
    (each) => each.family !== undefined || namedBy(each).includes(pathOf(each.page.url)),
    (each) => !unlinked?.has(each),
    ({ page, content }) => isNamedBy(urlOf(page.url), content?.heading ?? ""),
  ];
  const byPreference = (a: JudgedPage, b: JudgedPage): number => {
    const sign = signs.find((has) => has(a) !== has(b));
    if (sign) return sign(a) ? -1 : 1;
    return a.page.url.length - b.page.url.length || (a.page.url < b.page.url ? -1 : 1);
  };
  // Pages whose scripts fail share an empty frame, and are no copies.
  const comparable = pages.filter(
    (each) =>
      each.page.state === "indexable" && each.content?.textHash && !lacksContent(each.page) && !likeMadeUp.has(each),
  );
  const duplicates: Copies["duplicates"] = new Map();
  for (const same of groupBy(comparable, ({ page, content }) => `${content?.textHash} ${page.title}`).values()) {
    const [kept, ...others] = same.sort(byPreference);
    for (const other of others) if (!areVersions(kept, other)) duplicates.set(other, kept);
  }
  return { likeMadeUp, duplicates };
}

/** Updates the verdict of `page` if `final`, the page at its final URL, is a soft 404 or a duplicate. */
export function withCopies(page: PageResult, final: JudgedPage, copies: Copies): PageResult & { duplicateOf?: string } {
  if (copies.likeMadeUp.has(final) && (page.finalState === "indexable" || page.finalState === "canonicalised"))
    return {
      ...page,
      ...statesOf({ ...page, reason: "ok", looksMissing: true }),
      ...softNotFound("is what the site gives for a made-up URL", final.page.status ?? 200),
      uncertain: true,
    };
  if (page.finalState !== "indexable") return page;
  const duplicateOf = copies.duplicates.get(final)?.page.url;
  if (!duplicateOf) return page;
  return {
    ...page,
    ...statesOf({ ...page, isDuplicate: true }),
    duplicateOf,
    summary: `It has the same title and text as ${clip(duplicateOf, 300)}, so Google will index only one of them.`,
    searchConsole: page.canonical
      ? "Duplicate, Google chose different canonical than user"
      : "Duplicate without user-selected canonical",
    nextStep:
      "If they are meant to be one page, redirect this one or name the other as its canonical. If not, mend what makes them the same.",
  };
}
