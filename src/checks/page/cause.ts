// Why pages cannot be indexed, in a form that lets a report group pages with the same cause.

import { unique } from "../../core/collections.ts";
import { clip, list, quote } from "../../core/text.ts";
import { unescaped, urlOf } from "../../core/url.ts";
import type { PageResult } from "./judge.ts";

/** A grouping key: equal for pages with the same cause. */
export function causeOf({ reason, finalState, status, directives, hops }: PageResult): string {
  if (reason === "ok") return finalState;
  if (reason === "noindex")
    return `${reason} ${unique(directives?.noindexes.map(({ source }) => source) ?? []).join(" ")}`;
  if (reason === "blocked-by-robots") return `${reason} ${hops.at(-1)?.robots?.line}`;
  return reason === "http-error" ? `${reason} ${status}` : reason;
}

/** Equal for URLs that end on one page. A query that only passes on the old URL, as to a login, is left out. */
export function destinationOf({ url, finalUrl, redirected, title }: PageResult): string {
  const [path = "", query = ""] = (finalUrl ?? url).split("?");
  const old = unescaped(urlOf(url).pathname);
  return redirected && old !== "/" && unescaped(query).includes(old) ? `${path} ${title}` : (finalUrl ?? url);
}

/** The line of the final page's HTML that holds the deciding noindex or canonical. */
function lineOf({ reason, directives, canonical }: PageResult): number | null {
  return (
    (reason === "noindex"
      ? directives?.noindexes.find(({ line }) => line)?.line
      : reason === "canonicalised"
        ? canonical?.line
        : null) ?? null
  );
}

/** What decides the page's state: a line of its own HTML, or else a host's rule in `file`. */
export function placeOf(page: PageResult): { line: number | null; file?: string } {
  // A page that a rule sends for another URL names its own as canonical, and rightly.
  const line = page.redirected || (page.rule && page.reason === "canonicalised") ? null : lineOf(page);
  return line === null && page.rule ? page.rule : { line };
}

/** The predicate of a sentence about `pages` with one cause, such as "are noindex". `number` above 1 is plural. */
export function causeText(pages: readonly [PageResult, ...PageResult[]], number = pages.length): string {
  const [{ reason, finalState, status, directives, hops, canonical }] = pages;
  const verb = (one: string, many: string): string => (number > 1 ? many : one);
  const is = verb("is", "are");
  const [line, other] = unique(pages.map((page) => (placeOf(page).file ? null : lineOf(page))));
  const place = line && other === undefined ? ` on line ${line}` : "";
  const robots = hops.at(-1)?.robots;
  const sources = unique(
    directives?.noindexes.map(({ source }) =>
      source.startsWith("<") ? `the tag ${clip(source)}${place}` : `the header ${clip(source)}`,
    ) ?? [],
  );
  const texts: Record<PageResult["reason"], string> = {
    ok: finalState === "soft-404" ? `${verb("looks", "look")} like an error page, with a 200` : "can be indexed",
    noindex: `${is} noindex, by ${list(sources)}`,
    "blocked-by-robots": `${is} blocked ${robots?.line ? `by line ${robots.line} of robots.txt, ${quote(robots.rule ?? "")}` : "while robots.txt fails"}`,
    canonicalised: `${verb("names", "name")} ${pages.every((page) => page.canonical?.url === canonical?.url) ? clip(canonical?.url ?? "") : "other URLs"} as canonical${place}`,
    "http-error": `${verb("answers", "answer")} ${status}`,
    "unsupported-type": `${is} sent as a type that Google does not index`,
    blank: `${verb("renders", "render")} blank`,
    "redirect-loop": `${verb("redirects", "redirect")} in a loop`,
    "too-many-redirects": `${verb("redirects", "redirect")} too many times`,
    "leaves-site": `${verb("redirects", "redirect")} to another site`,
    "handed-over": `${is} answered by a function or a proxy`,
    unreachable: "could not be checked",
  };
  const isMoved =
    pages.every(({ redirected }) => redirected) && !reason.includes("redirect") && reason !== "leaves-site";
  return isMoved ? `${verb("redirects to a URL", "redirect to URLs")} that ${texts[reason]}` : texts[reason];
}
