import { about } from "../../checks/site/examples.ts";
import { type PageContent, underText } from "../../checks/site/graph.ts";
import { FEWEST_ALIKE } from "../../checks/site/placeholders.ts";
import { groupBy } from "../../core/collections.ts";
import { count, figure, quote } from "../../core/text.ts";
import { hasLostText, textSizeOf } from "../text.ts";
import {
  areMany,
  comparable,
  type KeptPage,
  MANY,
  postsAs,
  problemsOn,
  readOnBoth,
  rule,
  urlOfPage,
} from "./release.ts";

type KeyOf = (title: string | null, content: PageContent | undefined) => string | null | undefined;

function pagesText(pages: readonly KeptPage[]): string {
  return count(pages.length, "page") + underText(pages.map((each) => ({ url: urlOfPage(each) })));
}

/** Groups of pages that differed by `keyOf`, and now do not. `all` is how many pages the site has. */
function nowAlike(pages: KeptPage[], keyOf: KeyOf, all: number): KeptPage[][] {
  const keys = pages.map((page) => ({
    page,
    was: keyOf(page.was.page.title, page.was.content),
    is: keyOf(page.is.page.title, page.is.finalContent),
  }));
  const changed = keys.filter(({ was, is }) => was !== is && typeof is === "string");
  return [...groupBy(changed, ({ is }) => is).values()]
    .filter((same) => areMany(new Set(same.map(({ was }) => was)).size, all))
    .map((same) => same.map(({ page }) => page));
}

/** Whether the longest passage has taken the place of the earlier one, and is not a longer notice beside it. */
function hasReplacedPassage({ was: { content: was }, is: { finalContent: is } }: KeptPage): boolean {
  if (!was?.passage || !is?.passage) return false;
  return is.textLength - is.passage.length < was.textLength - was.passage.length / 2;
}

interface Alike {
  same: KeptPage[];
  /** What they now all have. */
  shared: string;
}

/** The groups that now share a title or, failing that, a text. `all` is how many pages the site has. */
export function alikeIn(pages: KeptPage[], all: number): Alike[] | undefined {
  const titleOf = ({ is }: KeptPage): string => (is.page.title ? `the title ${quote(is.page.title)}` : "no title");
  const alike = (some: KeptPage[], keyOf: KeyOf, what: (page: KeptPage) => string): Alike[] =>
    nowAlike(some, keyOf, all).map((same) => ({ same, shared: what(same[0] as KeptPage) }));
  return [
    alike(pages, (title) => title ?? "", titleOf),
    alike(
      pages,
      (_, content) => content?.textHash && String(content.bodyKey),
      () => "the same text",
    ),
    alike(
      pages.filter(hasReplacedPassage),
      (_, content) => content?.passage?.hash,
      () => "the same text under their own headings",
    ),
  ].find(({ length }) => length > 0);
}

export const contentLost = rule({
  id: "content-lost",
  severity: "error",
  explanation: `At least ${MANY} pages, or ${FEWEST_ALIKE} and most of the site, lost most of their text, or had their own titles or texts and now share one. A list with several pages may shrink.`,
  fix: "Look for a template that no longer gets its data. If the change is meant, diff --accept lets those paths pass.",
  good: postsAs((path) => about(`The story of ${path}. `.repeat(30))),
  bad: postsAs(about),
  check({ kept }) {
    const pages = comparable(kept);
    const read = readOnBoth(kept);
    const cut = read.filter(({ was, is }) => hasLostText(was, is));
    if (areMany(cut.length, read.length))
      return problemsOn(
        cut,
        "text",
        `${pagesText(cut)} lost most of their text.`,
        ({ was, is }) =>
          `It had ${count(textSizeOf(was)?.all ?? 0, "character")} of text, and has ${figure(is.finalContent?.textLength ?? 0)}.`,
      );
    return alikeIn(pages, pages.length)?.flatMap(({ same, shared }, at) =>
      problemsOn(
        same,
        `alike ${at}`,
        `${pagesText(same)} that differed now all have ${shared}.`,
        ({ was }) => `It was titled ${quote(was.page.title ?? "")}.`,
      ),
    );
  },
});
