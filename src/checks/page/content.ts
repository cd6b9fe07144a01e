// Rules about the content that search results are built from. They give findings, not an indexing verdict or a score.

import { isGone } from "../../core/fetcher.ts";
import { clip, quote } from "../../core/text.ts";
import { hrefOf, NO_ORIGIN } from "../../core/url.ts";
import { LISTING } from "../../page/bare.ts";
import type { DocumentFacts, WithLine } from "../../page/facts.ts";
import { isGarbled } from "../../page/garbled.ts";
import { metasNamed } from "../../page/page.ts";
import { isNearlyEmpty } from "../../page/rendered.ts";
import { LOCAL_ADDRESS_FIX, localAddressProblem } from "../local-address.ts";
import { type CheckRule, type Example, type ExampleResponse, type Problem, rulesAbout } from "../rule.ts";
import { renderedAt } from "./harm.ts";
import { isNamedBy } from "./missing.ts";
import type { HtmlVisit, Step } from "./visit.ts";

const rule = rulesAbout<HtmlVisit>();

const BARE: Example = { "/": "<!doctype html><p>Our kettles boil water faster with the lid on.</p>" };
const SOUND: Example = { "/": {} };

const MENU_LINKS = 3;
/** A tutorial may have a few links to its reader's own machine. */
const LOCAL_LINKS = 5;

/** A part of the path, or a value in the query, that names a page for logging in. */
export const LOGIN_URL =
  /[/=](?:\w+[-_:])?(?:log.?[io]n|sign.?(?:in|on|up)|regist\w+|accounts?|auth|admin|\w*password)(?:\.\w+)?(?:[/?&]|$)|\/(?:sessions?|members\w*|users?|join)(?:\/|$)/i;

const RESTORE = "If the content is missing, restore it, and until then answer 503. If it is gone for good, answer 404.";

const LACKS: Partial<Record<NonNullable<DocumentFacts["missingBody"]>, string>> = {
  empty: "The place for the page's body is empty",
  apology: "The page's short body reads as a notice that it is missing or failed",
  loading: "The page's body is only a notice that it is loading or needs scripts",
  button: "The page's body is only a button, and crawlers do not click",
  "no-entries": "The page is a list with no entries",
  frame: "The page's only content is a frame, which was not checked and may not count as its own",
};

/** How it fails, to follow its name. A refusal or a 503 may be only for this tester. */
function fileFailureAt(step: Step): string | undefined {
  if (step.kind !== "page") return undefined;
  const { status, document } = step.page;
  if (isGone(status) || (status >= 500 && status !== 503)) return `answers ${status}`;
  return status === 200 && document?.titles.length ? "is answered with a web page" : undefined;
}

function imageFailure({ onlyImage: image }: HtmlVisit): Problem | undefined {
  const failure = image && fileFailureAt(image);
  if (!failure) return undefined;
  return {
    cause: "image",
    fix: "Deploy the image, or correct its URL.",
    message: `The page's body is only the image ${clip(hrefOf(image.url))}, which ${failure}.`,
  };
}

function several<Name extends string>(
  name: Name,
  another: ExampleResponse,
  elementsOf: (visit: HtmlVisit) => WithLine[],
): CheckRule<`several-${Name}s`, HtmlVisit> {
  return {
    id: `several-${name}s`,
    severity: "note",
    explanation: `The page has more than one ${name}, so which is used is left to chance.`,
    fix: "Keep one.",
    bad: { "/": another },
    good: SOUND,
    check(visit) {
      const [, second] = elementsOf(visit);
      return second && { line: second.line, message: `The page has more than one ${name}.` };
    },
  };
}

export const CONTENT_RULES = [
  rule({
    id: "empty-page",
    severity: "warning",
    uncertain: true,
    explanation:
      "The page has no text and no image, or only a template around an empty main element or an image that fails. It is a note for a post whose body is empty, an apology, a notice of loading, a button or a frame, a list with no entries, and for a page with no paragraph and no heading of its own, whose text does not name what its title does. In a crawl, five empty bodies or apologies are a warning.",
    fix: "Give it content, or answer 404.",
    bad: { "/": "<!doctype html><title>Kettles</title>" },
    good: SOUND,
    check(visit) {
      const { document, last, page, directives } = visit;
      const failedImage = !directives.noindex && imageFailure(visit);
      if (failedImage) return failedImage;
      const { textLength, images, hasEmptyMain, mainLength, headings, passage, scriptCount } = document;
      const isOnePage = page.url.pathname !== "/" && !LISTING.test(page.url.href);
      const { missingBody } = document;
      const isMeant = directives.noindex || (missingBody !== "no-entries" && !isOnePage) || isNearlyEmpty(document);
      const lack = missingBody && !isMeant && LACKS[missingBody];
      if (lack)
        return {
          cause: missingBody,
          severity: "note",
          ...(missingBody === "apology" && { fix: RESTORE }),
          message: `${lack}, so Google may count it as a soft 404.`,
        };
      if (isNearlyEmpty(document)) return null;
      const hasRun = Boolean(renderedAt(last)?.served.document?.scriptCount);
      // Such as "Posted in" and "Tags:". A main element with none is a warning, here or as an application shell.
      const hasOnlyLabels =
        hasEmptyMain && Boolean(mainLength) && headings.length === 0 && document.anchors.length >= MENU_LINKS;
      if (hasOnlyLabels && isOnePage && (hasRun || scriptCount === 0))
        return {
          cause: "labels",
          severity: "note",
          message: "The page's main element has only a few words and no heading, so Google may count it as a soft 404.",
        };
      if (hasRun) return null;
      if (textLength === 0 && images.length === 0)
        return { message: "The page has no text, so Google may count it as a soft 404." };
      const isMainEmpty = hasEmptyMain && mainLength === 0 && headings.length + scriptCount === 0 && !passage;
      const message = "The page's main element is empty, so Google may count it as a soft 404.";
      if (isMainEmpty) return { cause: "main", message };
      return (
        document.isOnlyTemplate &&
        isOnePage && {
          cause: "template",
          severity: "note",
          message: "The page seems to have only the site's header and footer, so Google may count it as a soft 404.",
        }
      );
    },
  }),
  rule({
    id: "gated-page",
    severity: "note",
    uncertain: true,
    explanation:
      "The page is a post that WordPress protects with a password, or is little more than a login form, a notice for members, a captcha or a question on age or cookies, at a URL that does not name one.",
    fix: "If the page should be found, send its text to every visitor. If not, add noindex.",
    bad: { "/": '<!doctype html><title>Kettles</title><h1>Members only</h1><form><input type="password"></form>' },
    good: SOUND,
    check({ document: { missingBody, headings }, page: { url }, directives }) {
      if (directives.noindex) return null;
      const isLoginUrl = LOGIN_URL.test(url.pathname + url.search);
      const isGate = missingBody === "gate" || (missingBody === "login" && !isNamedBy(url, headings[0]?.text ?? ""));
      return (
        (missingBody === "protected" || (isGate && !isLoginUrl)) && {
          message: "The page asks for a password, a login or a confirmation, and that is all that a crawler gets.",
        }
      );
    },
  }),
  rule({
    id: "garbled-text",
    severity: "warning",
    uncertain: true,
    explanation:
      "The page's longest paragraph, its heading, or its title if it has none, is mostly what a wrong charset leaves of letters, so nobody can find it by its words.",
    fix: "Make the charset in the Content-Type header, the page and any database connection match the text's.",
    bad: { "/": "<!doctype html><title>Kettles</title><h1>?????? ????</h1>" },
    good: SOUND,
    check({ document: { headings, titles, garbled } }) {
      const name = headings[0] ?? titles[0];
      const words = name && isGarbled(name.text) ? name : garbled ? { text: garbled, line: null } : null;
      return (
        words && {
          line: words.line,
          message: `The page's text is garbled, as in ${quote(words.text)}.`,
        }
      );
    },
  }),
  rule({
    id: "local-links",
    severity: "warning",
    explanation: `Most of a page's links, and at least ${LOCAL_LINKS}, lead to another host that is a local address. For the home page, an audit says \`links-leave-site\`.`,
    fix: LOCAL_ADDRESS_FIX,
    bad: {
      "/": { status: 301, headers: { location: "/posts/" } },
      "/posts/": { body: [1, 2, 3, 4, 5].map((post) => `<a href="http://localhost/${post}">More</a>`).join("") },
    },
    good: SOUND,
    check({ document: { anchors }, page: { url, base } }) {
      if (url.pathname === "/" || url.origin === NO_ORIGIN) return null;
      const isLocal = (href: string): boolean => localAddressProblem("link", href, url.origin) !== undefined;
      const hasLocalBase = isLocal(base.href);
      const local = anchors.filter(([href]) => (hasLocalBase && !href.includes("//")) || isLocal(href));
      return (
        local.length >= LOCAL_LINKS &&
        local.length * 2 > anchors.length && {
          line: local[0]?.[1],
          message: "Most of the page's links lead to a local address, which no crawler can reach.",
        }
      );
    },
  }),
  rule({
    id: "missing-title",
    severity: "warning",
    explanation: "The page has no title, or an empty one.",
    fix: "Add a <title>.",
    bad: BARE,
    good: SOUND,
    check: ({ document }) => !document.titles[0]?.text && { message: "The page has no title, so Google makes one up." },
  }),
  rule({
    id: "missing-description",
    severity: "note",
    explanation: "The page has no meta description.",
    fix: 'Add <meta name="description" content="…">.',
    bad: BARE,
    good: SOUND,
    check: ({ page }) =>
      !metasNamed(page, "description").some(({ content }) => content.trim()) && {
        message: "There is no meta description, so the snippet comes from the page's text.",
      },
  }),
  rule({
    id: "missing-h1",
    severity: "note",
    explanation: "The page has no h1, which Google also draws on for a result's title.",
    fix: "Put the page's main heading in an h1.",
    bad: BARE,
    good: SOUND,
    check: ({ document }) => document.headings.length === 0 && { message: "The page has no h1 heading." },
  }),
  several("title", { head: "<title>Shop</title>" }, ({ document }) => document.titles),
  several("description", { head: '<meta name="description" content="A shop">' }, ({ page }) =>
    metasNamed(page, "description"),
  ),
  several("h1", { body: "<h1>Shop</h1>" }, ({ document }) => document.headings),
  rule({
    id: "missing-lang",
    severity: "note",
    explanation: "The html element has no lang.",
    fix: 'Write <html lang="…">.',
    bad: BARE,
    good: SOUND,
    check: ({ document }) =>
      !document.lang && { message: "The html element has no lang. Google does not use it, but screen readers do." },
  }),
  rule({
    id: "missing-viewport",
    severity: "note",
    explanation: "The page has no viewport tag, and Google indexes it as a phone sees it.",
    fix: 'Add <meta name="viewport" content="width=device-width, initial-scale=1">.',
    bad: BARE,
    good: SOUND,
    check: ({ page }) =>
      metasNamed(page, "viewport").length === 0 && {
        message: "There is no viewport tag, so phones show the page at desktop width.",
      },
  }),
] as const;
