import { groupBy, unique } from "../../core/collections.ts";
import { hreflangProblem } from "../../core/hreflang.ts";
import { clip, list, quote } from "../../core/text.ts";
import { addressOf, isAbsoluteUrl } from "../../core/url.ts";
import { type Alternate, alternatesOf } from "../../page/relations.ts";
import { type Example, rulesAbout } from "../rule.ts";
import type { PageVisit } from "./visit.ts";

const rule = rulesAbout<PageVisit>();

function link(code: string, href = "https://example.com/", more = ""): string {
  return `<link rel="alternate" hreflang="${code}" href="${href}"${more}>`;
}

const SOUND: Example = { "/": { head: link("en-GB") } };

function counted({ page }: PageVisit): Alternate[] {
  return alternatesOf(page).filter(({ inHead }) => inHead);
}

export const HREFLANG_RULES = [
  rule({
    id: "hreflang-outside-head",
    severity: "warning",
    explanation: "Google reads an hreflang link only in the head.",
    fix: "Move it into the head.",
    bad: { "/": { body: link("en-GB") } },
    good: SOUND,
    check: ({ page }) =>
      alternatesOf(page)
        .filter(({ inHead }) => !inHead)
        .map(({ code, line }) => ({
          line,
          message: `The hreflang link for ${quote(code)} is not in the head, so Google ignores it.`,
        })),
  }),
  rule({
    id: "hreflang-invalid",
    severity: "warning",
    explanation: "The value is not an ISO 639-1 language with an optional script and ISO 3166-1 region, nor x-default.",
    fix: "Use a language code, such as en or en-GB.",
    bad: { "/": { head: link("en-UK") } },
    good: SOUND,
    *check(visit) {
      for (const { code, line } of counted(visit)) {
        const problem = hreflangProblem(code);
        if (problem) yield { line, cause: code, message: `Google cannot use hreflang ${quote(code)}: ${problem}.` };
      }
    },
  }),
  rule({
    id: "hreflang-relative",
    severity: "warning",
    explanation: "An hreflang link needs a full URL.",
    fix: "Write it with scheme and host.",
    bad: { "/": { head: link("en-GB", "/") } },
    good: SOUND,
    check: (visit) =>
      counted(visit)
        .filter(({ href }) => !isAbsoluteUrl(href) && !/^file:/i.test(href))
        .map(({ href, line }) => ({ line, message: `The hreflang link ${quote(href)} is not a full URL.` })),
  }),
  rule({
    id: "hreflang-with-media",
    severity: "warning",
    explanation: "Google says not to combine hreflang with media in one link.",
    fix: "Use one link for the language, and another for the mobile version.",
    bad: { "/": { head: link("en-GB", "https://example.com/", ' media="only screen and (max-width: 640px)"') } },
    good: SOUND,
    check: (visit) =>
      counted(visit)
        .filter(({ attributes }) => attributes.media !== undefined)
        .map(({ code, line }) => ({
          line,
          message: `The hreflang link for ${quote(code)} also has a media attribute, so Google may not use it.`,
        })),
  }),
  rule({
    id: "hreflang-conflict",
    severity: "warning",
    explanation: "Two URLs claim one language, or the links for several languages all name one URL.",
    fix: "Give each language one link, to the version in that language.",
    bad: { "/": { head: link("en") + link("en", "https://example.com/de/") } },
    good: { "/": { head: link("en") + link("en-GB") + link("x-default") } },
    *check(visit) {
      const links = counted(visit).flatMap(({ code, url, line }) =>
        url && !hreflangProblem(code) ? { code: code.toLowerCase(), address: addressOf(url), line } : [],
      );
      for (const [code, [first, ...same]] of groupBy(links, (each) => each.code)) {
        const other = same.find(({ address }) => address !== first.address);
        if (other)
          yield {
            line: other.line,
            cause: "two URLs",
            message: `Both ${clip(first.address)} and ${clip(other.address)} claim hreflang ${quote(code)}, so Google may ignore them.`,
          };
      }
      const languages = unique(links.flatMap(({ code }) => (code === "x-default" ? [] : code.split("-", 1))));
      if (languages.length > 1 && links.every(({ address }) => address === links[0]?.address))
        yield {
          line: links[0]?.line,
          cause: "one URL",
          message: `The hreflang links for ${list(languages, 5)} all name one URL, so none leads to a translation.`,
        };
    },
  }),
  rule({
    id: "hreflang-no-self",
    severity: "warning",
    explanation: "Each language version must list itself as well as the others.",
    fix: "List every version on each of them, the page itself too.",
    bad: { "/": { head: link("de", "https://example.com/de/") } },
    good: { "/": { head: link("de", "https://example.com/de/") + link("en") } },
    check(visit) {
      const links = counted(visit);
      // A copy of a page, such as one with a query, lists its canonical URL instead of its own.
      const own = [addressOf(visit.page.url), visit.canonical?.url];
      return (
        visit.hasAddress &&
        links.length > 0 &&
        !links.some(({ url }) => url && own.includes(addressOf(url))) && {
          message: "The hreflang links do not include this page itself.",
        }
      );
    },
  }),
] as const;
