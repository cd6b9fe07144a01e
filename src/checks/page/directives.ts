// Robots meta tags and X-Robots-Tag.

import { memoised } from "../../core/collections.ts";
import { headersOf } from "../../core/fetcher.ts";
import { clip, quote } from "../../core/text.ts";
import { BINGBOT, GOOGLEBOT } from "../../crawlers/select.ts";
import { parseDirectiveList } from "../../page/directive-list.ts";
import {
  type Directive,
  type DirectiveError,
  directivesOf,
  flawIn,
  headerSource,
  listedDirectives,
  mentionsNoindex,
  namesOf,
} from "../../page/directives.ts";
import type { MetaFact } from "../../page/facts.ts";
import { type Example, type Problem, rulesAbout, UNDOCUMENTED } from "../rule.ts";
import type { PageVisit } from "./visit.ts";

const rule = rulesAbout<PageVisit>();

function withMetaTag(content: string, name = "robots"): Example {
  return { "/": { head: `<meta name="${name}" content="${content}">` } };
}

function withHeader(value: string): Example {
  return { "/": { headers: { "x-robots-tag": value } } };
}

const listedOn = memoised(({ page, crawler }: PageVisit) => listedDirectives(page, crawler));

function flawed(visit: PageVisit, flaws: DirectiveError[], toMessage: (rule: Directive) => string): Problem[] {
  return listedOn(visit)
    .filter((each) => flaws.some((flaw) => flaw === flawIn(each)))
    .map((each) => ({ line: each.line, cause: each.name, message: toMessage(each) }));
}

function noindexTags({ page }: PageVisit): MetaFact[] {
  return page.document?.metas.filter(({ content }) => /noindex/i.test(content)) ?? [];
}

function hiddenIn(place: MetaFact["inside"], visit: PageVisit): Problem[] {
  return noindexTags(visit)
    .filter(({ name, inside }) => inside === place && namesOf(visit.crawler).includes(name))
    .map(({ line }) => ({
      line,
      message: `A noindex tag stands inside <${place}>, and is not counted here. ${UNDOCUMENTED}`,
    }));
}

function headerRules({ page }: PageVisit): { source: string; rules: ReturnType<typeof parseDirectiveList> }[] {
  return headersOf(page, "x-robots-tag").map((text) => ({
    source: headerSource(text),
    rules: parseDirectiveList(text, { addressed: true }),
  }));
}

export const DIRECTIVE_RULES = [
  rule({
    id: "noindex-hidden-by-robots",
    severity: "error",
    explanation:
      "The page says noindex, but robots.txt keeps the crawler from seeing that. The bare URL can stay in results.",
    fix: "Allow the URL in robots.txt, so that the noindex is seen.",
    bad: { ...withMetaTag("noindex"), "/robots.txt": "User-agent: *\nDisallow: /\n" },
    good: withMetaTag("noindex"),
    check: ({ last, directives, crawler }) =>
      last.kind === "blocked" &&
      directives.noindexes.map(({ source, line }) => ({
        line,
        message: `The page has ${source}, but robots.txt blocks it, so ${crawler.name} will never see that. The URL can stay in results.`,
      })),
  }),
  rule({
    id: "several-crawlers-in-header",
    severity: "warning",
    uncertain: true,
    explanation: "One X-Robots-Tag line names a crawler part-way along. Google documents only a name at the start.",
    fix: "Send one header line for each crawler.",
    bad: withHeader("nofollow, bingbot: noindex"),
    good: withHeader("bingbot: nofollow, noindex"),
    check: (visit) =>
      headerRules(visit)
        .filter(({ rules }) =>
          rules.some(({ crawler, name }) => crawler !== rules[0]?.crawler && mentionsNoindex(name)),
        )
        .map(({ source }) => ({ message: `${quote(source)} names a crawler part-way along. ${UNDOCUMENTED}` })),
  }),
  rule({
    id: "unclear-addressee",
    severity: "warning",
    uncertain: true,
    explanation: "A noindex is addressed to `*` or to a list of crawlers. A tag or a header line takes one name.",
    fix: 'Use name="robots", or a header with no prefix, for all crawlers.',
    bad: withMetaTag("noindex", "robots, googlebot"),
    good: withMetaTag("noindex", "googlebot"),
    check(visit) {
      const names = namesOf(visit.crawler);
      const isListed = ({ name }: MetaFact): boolean =>
        !names.includes(name) && name.split(/[\s,]+/).some((each) => names.includes(each));
      return [
        ...headerRules(visit)
          .filter(({ rules }) => rules.some(({ crawler, name }) => crawler === "*" && mentionsNoindex(name)))
          .map(({ source }) => ({ source, line: null })),
        ...noindexTags(visit)
          .filter(isListed)
          .map(({ name, line }) => ({ source: `<meta name="${name}">`, line })),
      ].map(({ source, line }) => ({
        line,
        message: `${clip(source)} does not name one crawler, so its noindex is not counted here. ${UNDOCUMENTED}`,
      }));
    },
  }),
  rule({
    id: "noindex-in-noscript",
    severity: "warning",
    uncertain: true,
    explanation: "A noindex tag inside `noscript` is an element only for a parser with scripts off.",
    fix: "Move it into the head, or remove it.",
    bad: { "/": { head: '<noscript><meta name="robots" content="noindex"></noscript>' } },
    good: { "/": { head: '<noscript><link rel="stylesheet" href="/plain.css"></noscript>' } },
    check: (visit) => hiddenIn("noscript", visit),
  }),
  rule({
    id: "noindex-in-template",
    severity: "warning",
    uncertain: true,
    explanation: "A noindex tag inside `template` is outside the document until a script puts it there.",
    fix: "Move it into the head, or remove it.",
    bad: { "/": { body: '<template><meta name="robots" content="noindex"></template>' } },
    good: { "/": { body: "<template><p>Sold out</p></template>" } },
    check: (visit) => hiddenIn("template", visit),
  }),
  rule({
    id: "directive-separator",
    severity: "warning",
    uncertain: true,
    explanation: "Rules are separated by commas. Google does not say what it makes of spaces or semicolons.",
    fix: "Put commas between them.",
    bad: withMetaTag("noindex nofollow"),
    good: withMetaTag("noindex, nofollow"),
    check: (visit) =>
      flawed(
        visit,
        ["no-commas"],
        ({ source }) =>
          `The rules in ${source} are not separated by commas, so its noindex is not counted here. ${UNDOCUMENTED}`,
      ),
  }),
  rule({
    id: "invalid-directive",
    severity: "warning",
    explanation: "A rule's value or date cannot be read, so Google drops the rule.",
    fix: "Write a number, one of none, standard and large, or a date such as 2030-01-31.",
    bad: withMetaTag("max-snippet:short"),
    good: withMetaTag("max-snippet:50"),
    check: (visit) =>
      flawed(
        visit,
        ["bad-date", "bad-value"],
        ({ name, source }) => `${name} has no valid value in ${source}, so Google drops it.`,
      ),
  }),
  rule({
    id: "unknown-directive",
    severity: "note",
    explanation: "Google does not know the rule. It may be misspelt, or meant for another crawler.",
    fix: "Check its spelling.",
    bad: withMetaTag("no-index"),
    good: withMetaTag("index, follow"),
    check: (visit) =>
      flawed(visit, ["unknown"], ({ name, source }) => `Google does not know the rule ${quote(name)} in ${source}.`),
  }),
  rule({
    id: "directive-unverified",
    severity: "warning",
    explanation: "The page is kept out by `none` or `unavailable_after`, which only Google documents.",
    fix: "Use noindex, which all of them read.",
    given: { crawler: "Bingbot" },
    bad: withMetaTag("none"),
    good: withMetaTag("noindex"),
    check: ({ directives: { noindex }, crawler }) =>
      noindex &&
      noindex.name !== "noindex" &&
      crawler.operator !== "Google" && {
        line: noindex.line,
        message: `Google documents ${noindex.name}. Whether ${crawler.name} honours it is uncertain.`,
      },
  }),
  rule({
    id: "noindex-for-bing",
    severity: "note",
    explanation:
      "Google may index the page, but a tag or a header for Bingbot says noindex. In a crawl or a list it is a warning.",
    fix: "If the page should be found in Bing, and in the assistants that draw on it, remove that noindex.",
    bad: withMetaTag("noindex", "bingbot"),
    good: withMetaTag("noarchive", "bingbot"),
    check({ page, crawler, directives, now, isOneOfMany }) {
      const noindex = crawler === GOOGLEBOT && !directives.noindex && directivesOf(page, BINGBOT, now).noindex;
      const severity = isOneOfMany ? "warning" : undefined;
      return noindex && { severity, line: noindex.line, message: `Bing will not index the page: ${noindex.source}` };
    },
  }),
  rule({
    id: "nofollow",
    severity: "note",
    explanation: "The page asks that its links are not followed.",
    fix: "Nothing, if that is meant.",
    bad: withMetaTag("nofollow"),
    good: withMetaTag("follow"),
    check: ({ directives: { noindex, nofollow } }) =>
      !noindex &&
      nofollow && { message: "The links on this page are not followed. The page itself can still be indexed." },
  }),
  rule({
    id: "no-snippet",
    severity: "note",
    explanation: "The page allows no text in results.",
    fix: "Nothing, if that is meant.",
    bad: withMetaTag("nosnippet"),
    good: withMetaTag("max-snippet:-1"),
    check: ({ directives: { noindex, maxSnippet } }) =>
      !noindex &&
      maxSnippet === 0 && { message: "Results show no text from this page, and AI Overviews do not draw on it." },
  }),
  rule({
    id: "no-image-index",
    severity: "note",
    explanation: "The page keeps its images out of search.",
    fix: "Nothing, if that is meant.",
    bad: withHeader("noimageindex"),
    good: withHeader("max-image-preview:large"),
    check: ({ directives: { noindex, rules } }) =>
      !noindex &&
      rules.some(({ name }) => name === "noimageindex") && { message: "The images on this page are not indexed." },
  }),
  rule({
    id: "unavailable-after",
    severity: "note",
    explanation: "The page has a date after which it leaves the results.",
    fix: "Nothing, if that is meant.",
    bad: withMetaTag("unavailable_after: 2099-01-31"),
    good: { "/": {} },
    check: ({ directives: { noindex, unavailableAfter } }) =>
      !noindex && unavailableAfter !== null && { message: `The page drops out of results after ${unavailableAfter}.` },
  }),
] as const;
