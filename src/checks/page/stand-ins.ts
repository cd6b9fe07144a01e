// Rules about a 200 that holds something else in place of the page.

import { isGone } from "../../core/fetcher.ts";
import { clip, quote } from "../../core/text.ts";
import type { DocumentFacts, TextFact } from "../../page/facts.ts";
import { isShell } from "../../page/rendered.ts";
import { COMMENT } from "../../page/unclosed.ts";
import { rulesAbout } from "../rule.ts";
import { emptinessOf, isOwn, missedBy, renderedAt } from "./harm.ts";
import {
  errorWords,
  isHoldingText,
  isPlainWord,
  isRedirectBody,
  isServerTitle,
  isVoid,
  LONGEST_ERROR,
  missingWords,
  shortTextSign,
  tellsOfClosure,
} from "./missing.ts";
import type { PageVisit } from "./visit.ts";

const rule = rulesAbout<PageVisit>();

export const DEPLOY_THE_SITE =
  "Deploy the site. During maintenance answer 503, so that Google keeps the pages that it has.";

/** Errors go by such names in a manual too. */
const ERROR_NAME = /\b[45]\d\d\b|file not found|database|gateway|service unavailable|server error/i;

/** The delimiters of the usual template languages, at the start of a text. */
const PLACEHOLDER = /^(?:\{\{.+\}\}|\{%.+%\}|<%.+%>|<\?(?:php|=).+\?>)/;

/** Its titles and its first heading. */
function namesOf({ titles, headings }: DocumentFacts): TextFact[] {
  return [...titles, ...headings.slice(0, 1)];
}

/** The title of what may be a short article on an error: a paragraph in the site's template that names itself as canonical. */
function doubtfulTitle({ page: { document }, canonical, elsewhere, steps: [first] }: PageVisit): TextFact | undefined {
  if (!document?.proseLength || document.crash || document.anchors.length === 0) return undefined;
  const words =
    first.kind === "page" &&
    canonical &&
    !elsewhere &&
    (missingWords(document, first.url) ?? errorWords(document, first.url));
  return words && ERROR_NAME.test(words.text) ? words : undefined;
}

/** A post in the site's template that names itself as canonical, on something else that is closed for maintenance. */
function isNews(words: TextFact, { page: { document }, canonical, elsewhere }: PageVisit): boolean {
  return tellsOfClosure(words.text) && Boolean(canonical && !elsewhere && document?.anchors.length);
}

function errorSign(visit: PageVisit): TextFact | undefined {
  const [{ document }, rendered] = [visit.page, renderedAt(visit.last)];
  // A render that lacks its content already has a finding on the page's scripts.
  if (!document || (rendered && emptinessOf(rendered)) || doubtfulTitle(visit)) return undefined;
  const words = errorWords(document, visit.steps[0].url);
  return words && !isNews(words, visit) ? words : undefined;
}

/** Why a page seems to be missing, to follow "It answers 200, but". */
function missingSign(visit: PageVisit): TextFact | null {
  const { page, last, steps } = visit;
  const { document, byHost } = page;
  const sign = (text: string | null, line: number | null = null): TextFact | null => (text ? { text, line } : null);
  if (!document) return sign(shortTextSign(page));
  if (document.wrongCharset)
    return sign(`its header names the charset ${document.wrongCharset}, in which it is unreadable`);
  if (document.isBinary) return sign("with binary data in place of HTML");
  if (document.isCutOff && document.textLength === 0) return sign("ends before its text starts");
  const words = missingWords(document, steps[0].url);
  if (words && !doubtfulTitle(visit)) return sign(`says ${quote(words.text)}`, words.line);
  if (isVoid(document)) return sign("is empty");
  // An app's routes get the home page's file too, and only their scripts can tell them from missing pages.
  const isUnrendered = last.kind === "page" && last.scripts?.facts.kind !== "rendered";
  return sign(byHost?.isFallback && isUnrendered && !isShell(document) ? "only with the home page" : null);
}

/** Google also takes a page for a soft 404 if it is little more than a server's error, such as a database's. */
export function soft404Sign(visit: PageVisit): string | undefined {
  const error = (visit.page.document?.textLength ?? 0) < LONGEST_ERROR && errorSign(visit);
  return missingSign(visit)?.text ?? (error ? `says ${quote(error.text)}` : undefined);
}

export const STAND_IN_RULES = [
  rule({
    id: "soft-404",
    severity: "warning",
    uncertain: true,
    explanation:
      "A page answers 200, but is empty, binary, unreadable in its charset or cut off in its head, says that it is missing, or is what the site gives for a made-up URL. Google drops such a page.",
    fix: "Restore the page if it should exist. If not, answer 404, or add noindex where an application cannot.",
    bad: { "/": "<!doctype html><title>Page not found | Kettles</title><h1>Sorry, we could not find that page</h1>" },
    good: { "/": "<!doctype html><title>404 Not Found: five causes</title><h1>How to fix a 404</h1>" },
    check(visit) {
      const sign = !visit.directives.noindex && missingSign(visit);
      const rendered = renderedAt(visit.last);
      const gone =
        rendered &&
        missedBy(rendered).find(
          (each) => isGone(each.status ?? null) || (each.outcome === "failed" && isOwn(each, rendered)),
        );
      return (
        sign && {
          line: sign.line,
          ...(visit.page.document?.wrongCharset && { fix: "Correct the charset in the Content-Type header." }),
          ...(gone && {
            fix: `If the page should exist, restore ${clip(gone.url)}, which its scripts did not get. If not, answer 404, or add noindex.`,
          }),
          message: `It answers ${visit.page.status}, but ${sign.text}, so Google will probably take it for a soft 404.`,
        }
      );
    },
  }),
  rule({
    id: "error-page",
    severity: "warning",
    uncertain: true,
    explanation:
      "A page answers 200, but ends in PHP's fatal error, has WordPress's database error in it, or is short and says in its title, heading or only text that the server failed or is under maintenance.",
    fix: "Restore the page. Until then answer 503, so that Google keeps the version that it has.",
    bad: { "/": "<!doctype html><title>Kettles</title><h1>Error establishing a database connection</h1>" },
    good: { "/": {} },
    check(visit) {
      const words = errorSign(visit);
      return words && { line: words.line, message: `It answers ${visit.page.status}, but says ${quote(words.text)}.` };
    },
  }),
  rule({
    id: "error-title",
    severity: "note",
    uncertain: true,
    explanation:
      "A short page has the name of an error for its title, but has a paragraph of its own and names itself as canonical. It may be an article on that error, and Google may still take it for a soft 404.",
    fix: "If it is an article, give it a title that says so. If not, restore the page.",
    bad: {
      "/": `<!doctype html><title>502 Bad Gateway</title><link rel="canonical" href="https://example.com/"><a href="/">Help</a><h1>502 Bad Gateway</h1><p>${"The proxy got no valid answer from the server behind it. ".repeat(3)}`,
    },
    good: { "/": {} },
    check(visit) {
      const words = !visit.directives.noindex && doubtfulTitle(visit);
      return (
        words && {
          line: words.line,
          message: `It is short and says ${quote(words.text)}, so it may be taken for that error.`,
        }
      );
    },
  }),
  rule({
    id: "printed-error",
    severity: "warning",
    uncertain: true,
    explanation:
      "PHP printed a warning or a notice into the page, an application printed an SQLSTATE, a template engine's error or only a stack trace, or a server-side include failed. Google indexes that text, and the content may be missing.",
    fix: "Mend what the message names, and keep the server from printing errors, in PHP by turning display_errors off.",
    bad: {
      "/": "<!doctype html><title>Kettles</title><b>Warning</b>:  Undefined variable in <b>a.php</b> on line <b>2</b>",
    },
    good: { "/": {} },
    check: ({ page: { document } }) =>
      document?.warning !== undefined &&
      !document.crash && {
        message: `The server printed an error into the page, which starts with ${quote(document.warning)}.`,
      },
  }),
  rule({
    id: "unfilled-template",
    severity: "warning",
    uncertain: true,
    explanation:
      "A page with no paragraph has a template's placeholder for its title or heading, as when the sources were deployed in place of the build.",
    fix: "Deploy the built page.",
    bad: { "/": "<!doctype html><title>{{ page.title }}</title><h1>{{ page.title }}</h1>{{ content }}" },
    good: { "/": {} },
    check({ page: { document }, last }) {
      if (!document || document.proseLength || document.passage) return null;
      if (document.scriptCount > 0 && !renderedAt(last)) return null;
      const words = namesOf(document).find(({ text }) => PLACEHOLDER.test(text));
      return words && { line: words.line, message: `It says ${quote(words.text)}, so its template was not filled.` };
    },
  }),
  rule({
    id: "cut-off-html",
    severity: "warning",
    uncertain: true,
    explanation:
      "The HTML ends with a part of its body still open, as when an upload or the program that writes it stopped.",
    fix: "Look in the server's log for an error, or deploy the file again.",
    bad: { "/": "<!doctype html><head><title>Kettles</title></head><body><main><h1>Kettles</h1><p>A kettle bo" },
    good: { "/": {} },
    check: ({ page: { document } }) =>
      document?.isCutOff &&
      document.textLength > 0 &&
      !document.crash && { message: "The HTML ends early, so the rest of the page and its links are missing." },
  }),
  rule({
    id: "unclosed-tag",
    severity: "warning",
    uncertain: true,
    explanation:
      "A comment, or an element such as script, iframe, style, video or template, is left open, so what follows it is not read as a part of the page. In HTML, a slash at the end of such a tag does not close it.",
    fix: "Add its end tag.",
    bad: { "/": '<!doctype html><title>Kettles</title><body><iframe src="/map" /><p>A kettle boils water.</p></body>' },
    good: { "/": {} },
    check: ({ page: { document } }) =>
      document?.unclosed && {
        line: document.unclosed.line,
        ...(document.unclosed.text === COMMENT && { fix: "End it with -->." }),
        message: `A ${document.unclosed.text === COMMENT ? COMMENT : `<${document.unclosed.text}>`} is not closed, so the text and links after it are not read as the page's.`,
      },
  }),
  rule({
    id: "holding-page",
    severity: "warning",
    uncertain: true,
    explanation:
      "By its title or heading, a short home page or a short page with no links is a holding page, such as one that says that the site is coming soon, or a firewall's. Only the usual phrases are known, most of them English.",
    fix: `${DEPLOY_THE_SITE} If a firewall sends it, that may be only to this tester.`,
    bad: { "/": "<!doctype html><title>Kettles</title><h1>Coming soon</h1>" },
    good: { "/": {} },
    check(visit) {
      const { url, document } = visit.page;
      if (!document || document.textLength >= LONGEST_ERROR || visit.directives.noindex || errorSign(visit))
        return null;
      const counts = (text: string): boolean =>
        url.pathname === "/" || (document.anchors.length === 0 && !isPlainWord(text));
      const words = namesOf(document).find(({ text }) => counts(text) && isHoldingText(text));
      return (
        words && {
          line: words.line,
          message: `It says ${quote(words.text)}, so it is probably a holding page or a firewall's.`,
        }
      );
    },
  }),
  rule({
    id: "default-page",
    severity: "warning",
    uncertain: true,
    explanation:
      "By its title, the page is a web server's stock page, its list of files or the body of a redirect, as after a broken deploy.",
    fix: "Deploy the page. If the list of files is meant, ignore this.",
    bad: { "/": "<!doctype html><title>Welcome to nginx!</title><h1>Welcome to nginx!</h1>" },
    good: { "/": {} },
    check({ page, directives, canonical }) {
      // A server's own page names no canonical.
      const title = !directives.noindex && !canonical && page.document?.titles[0];
      // A script may yet redirect it.
      if (title && page.document?.scriptCount === 0 && isRedirectBody(page.document))
        return {
          line: title.line,
          cause: "redirect",
          fix: "Deploy the page, or send the redirect with its status and its Location header.",
          message: `It is titled ${quote(title.text)}, but answers ${page.status} and redirects nowhere.`,
        };
      return (
        title &&
        isServerTitle(title.text) && {
          line: title.line,
          message: `It is titled ${quote(title.text)}, so it is probably the server's own page.`,
        }
      );
    },
  }),
] as const;
