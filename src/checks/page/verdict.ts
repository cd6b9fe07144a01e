// Can the URL at the end of a visit be indexed, and if not, why not?

import { headerOf, isGone, isTemporaryFailure, wasNotRequested } from "../../core/fetcher.ts";
import { placeName } from "../../core/hosts.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { capitalise, clip, list, quote } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import type { Directive } from "../../page/directives.ts";
import { isIndexedType, mediaTypeOf } from "../../page/media-type.ts";
import { LET_TESTER_IN } from "../../site/source.ts";
import { notAskedProblem } from "../rule.ts";
import { isBlank, renderedAt } from "./harm.ts";
import type { PageVisit, Step, Visit } from "./visit.ts";

export type PageReason =
  | "ok"
  | "noindex"
  | "http-error"
  | "unsupported-type"
  | "blank"
  | "redirect-loop"
  | "too-many-redirects"
  | "blocked-by-robots"
  | "canonicalised"
  | "leaves-site"
  | "handed-over"
  | "unreachable";

export interface PageVerdict {
  reason: PageReason;
  /** The evidence for `reason`, in a sentence. */
  summary: string;
  /** Search Console's name for this verdict. */
  searchConsole: string | null;
  nextStep: string | null;
}

const REDIRECT_ERROR = "Redirect error";

function verdict(
  reason: PageReason,
  summary: string,
  searchConsole: string | null,
  nextStep: string | null,
): PageVerdict {
  return { reason, summary, searchConsole, nextStep };
}

function notChecked(summary: string, nextStep: string): PageVerdict {
  return verdict("unreachable", summary, null, nextStep);
}

function noAnswer({ at, failure }: Step & { kind: "failed" }): PageVerdict {
  if (wasNotRequested(failure))
    return notChecked(
      notAskedProblem(at, failure).message,
      failure.code === "disallowed"
        ? "Ask the site's owner to let canicrawl in. That rule says nothing of what crawlers may fetch."
        : "Check fewer pages, or use the command, which has no such limit.",
    );
  return failure.code === "challenged"
    ? notChecked(
        `We could not see ${clip(at)}: ${failure.cause}. That says nothing of what crawlers get.`,
        LET_TESTER_IN,
      )
    : notChecked(
        `No answer from ${clip(at)}, as seen from this machine: ${failure.cause}.`,
        "Check the address, and try again. A crawler may get through from where it is.",
      );
}

function blocked(
  { rules: { source }, verdict: { line, rule } }: NonNullable<Step["robots"]>,
  { crawler }: Visit,
): PageVerdict {
  const goesOn = crawler.stopsOnFailure
    ? ""
    : ` ${crawler.name} does not stop when robots.txt fails, and may fetch it.`;
  const [summary, nextStep] =
    line === null
      ? [`${source.name} blocks the whole site. ${source.meaning}${goesOn}`, "Make robots.txt answer 200 or 404."]
      : [
          `Line ${line} of ${source.name}, ${quote(rule ?? "")}, blocks it. The bare URL can still be listed, with no description.`,
          "To have it indexed, remove or narrow that rule. To keep it out of search, allow it and add noindex.",
        ];
  return verdict("blocked-by-robots", summary, "URL blocked by robots.txt", nextStep);
}

/** Where a page's noindex comes from, each source once. */
export function noindexSources(rules: readonly Directive[]): string[] {
  const places = rules.map(
    ({ name, source, line }) =>
      `${name === "unavailable_after" ? "the past date in " : ""}${source}${line ? ` on line ${line}` : ""}`,
  );
  return [...new Set(places)];
}

function noindex(rules: readonly Directive[], isRedirected: boolean): PageVerdict {
  const sources = noindexSources(rules);
  const removal = `remove ${sources.length > 1 ? "all of them" : rules[0]?.name}`;
  return verdict(
    "noindex",
    `${capitalise(list(sources, 5))} ${sources.length > 1 ? "each keep" : "keeps"} it out of results.`,
    "URL marked 'noindex'",
    isRedirected
      ? `If this URL's own page should be found, remove the redirect, as one to a login. If it has moved there, ${removal} from its target.`
      : `If the page should be found, ${removal} and ask for a new crawl.`,
  );
}

function describeStatus(status: number): [name: string | null, nextStep: string] {
  const firewall =
    "If the page is public, a firewall may be turning away this tester alone. Confirm with Search Console's URL Inspection.";
  if (status === 401) return ["Blocked due to unauthorized request (401)", firewall];
  if (status === 403) return ["Blocked due to access forbidden (403)", firewall];
  if (isGone(status)) return ["Not found (404)", "Restore the page, or redirect it to its successor."];
  if (isTemporaryFailure(status))
    return ["Server error (5xx)", "Mend the server. An indexed URL stays for a while, then drops out."];
  if (status >= 400) return ["URL blocked due to other 4xx issue", "Make the page answer 200."];
  if (status === 204) return ["Soft 404", "Serve the content with a 200."];
  if (status === 304 || status < 300) return [null, "Make the page answer 200 to a plain request."];
  return [REDIRECT_ERROR, "Send a Location header with a valid http(s) URL."];
}

function httpError(status: number, { isOneOfMany, last }: Visit): PageVerdict {
  if (status === 429 && isOneOfMany)
    return notChecked(
      "The site went on answering 429 to our requests, however slowly they came.",
      "Check it again later, or let this tester past the rate limit.",
    );
  const [searchConsole, usualStep] = describeStatus(status);
  const byHost = last.kind === "page" && !isGone(status) ? last.page.byHost : undefined;
  const ofFolder = byHost && status === 403 ? "Give the folder an index.html, or link to a page in it." : usualStep;
  const nextStep = byHost?.rule
    ? `If the page should be found, remove or narrow the rule on ${placeName(byHost.rule)}.`
    : ofFolder;
  const detail = searchConsole === REDIRECT_ERROR ? " with no usable Location" : "";
  return verdict(
    "http-error",
    `The server answered ${status}${detail}, so there is nothing to index.`,
    searchConsole,
    nextStep,
  );
}

/** For a page that nothing keeps out of the index, but that is probably an error page. */
export function softNotFound(evidence: string, status: number): PageVerdict {
  return verdict(
    "ok",
    `It answers ${status}, but ${evidence}. Google will probably take it for a soft 404, and not index it.`,
    "Soft 404",
    "If the page should exist, restore its content. If not, answer 404.",
  );
}

function verdictOfPage({ page, directives, elsewhere, steps, last }: PageVisit): PageVerdict {
  const limit = page.document?.stoppedAt;
  if (directives.noindex)
    return noindex(
      directives.noindexes,
      steps.some(({ kind }) => kind === "redirect"),
    );
  if (limit)
    return notChecked(
      `The HTML is past this checker's limit of ${limit}, so the rest of it was not read.`,
      "Look for tags that are never closed.",
    );
  if (!isIndexedType(mediaTypeOf(page)))
    return verdict(
      "unsupported-type",
      `It is sent as ${quote(mediaTypeOf(page))}, a type that Google does not index.`,
      null,
      "If it is a page, send it as text/html.",
    );
  if (elsewhere) {
    return verdict(
      "canonicalised",
      `It names ${clip(elsewhere.url, 300)} as its canonical. Google usually indexes that URL instead, but takes it only as a hint.`,
      "Alternate page with proper canonical tag",
      "If this URL should be the one in results, point the canonical at itself.",
    );
  }
  const rendered = renderedAt(last);
  if (rendered && isBlank(rendered))
    return verdict(
      "blank",
      "Once its scripts have run, the page has no text and no image, so there is nothing to index.",
      "Soft 404",
      "Mend what keeps its scripts from drawing it, or render it on the server.",
    );
  const summary =
    steps[0].kind === "redirect"
      ? "This URL redirects, so it is not indexed itself. The page that it leads to is eligible."
      : `Nothing ${page.document?.scriptCount ? "that was seen " : ""}keeps this page out of the index. Whether it is indexed is still the search engine's choice.`;
  return verdict("ok", summary, null, null);
}

export function verdictOf(visit: Visit, pageVisit: PageVisit | null): PageVerdict {
  const { last, end } = visit;
  if (end === "loop" && visit.steps.some((step) => "page" in step && headerOf(step.page, "set-cookie") !== undefined))
    return verdict(
      "redirect-loop",
      "The redirects set a cookie, and loop for a client that does not send it back. Crawlers send no cookies.",
      REDIRECT_ERROR,
      "Serve the page to a visitor who has no cookie.",
    );
  if (end === "loop")
    return verdict(
      "redirect-loop",
      "The redirects form a loop.",
      REDIRECT_ERROR,
      "Remove the redirect that points back. Rules for www, https or a trailing slash often undo each other.",
    );
  if (end === "too-long")
    return verdict(
      "too-many-redirects",
      `There are more than ${PAGE_LIMITS.redirects} redirects, where Googlebot gives up.`,
      REDIRECT_ERROR,
      "Redirect straight to the final URL.",
    );
  if (last.kind === "failed") return noAnswer(last);
  if (last.kind === "blocked" && last.robots) return blocked(last.robots, visit);
  if (pageVisit) return verdictOfPage(pageVisit);
  if (last.kind === "page") return httpError(last.page.status, visit);
  if (last.kind === "unknown" && last.byHost?.handedTo)
    return verdict(
      "handed-over",
      `The host hands ${clip(hrefOf(last.url))} to ${last.byHost.handedTo}, whose answer a folder cannot show.`,
      null,
      "Check it on a preview.",
    );
  if (last.kind === "unknown" && last.isAction)
    return verdict(
      "leaves-site",
      `It redirects to ${clip(hrefOf(last.url))}, which looks like an action and was not asked for with your credentials.`,
      null,
      "If that is a page, check it by itself.",
    );
  return visit.steps.length > 1
    ? verdict("leaves-site", "It redirects to a URL that this check does not cover.", null, "Check that URL by itself.")
    : notChecked("The input holds nothing on this URL.", "Check it on the live site.");
}
