// Rules about scripts that were not run, that failed, or whose requests failed.

import { clip, count } from "../../core/text.ts";
import { hrefOf, urlOf } from "../../core/url.ts";
import { type Crawler, runsNoScripts } from "../../crawlers/crawler.ts";
import type { RefusedRequest, ScriptError } from "../../page/facts.ts";
import { isThin } from "../../page/placeholder.ts";
import { affectsContent, isShell } from "../../page/rendered.ts";
import { effectText } from "../../page/script-effect.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import {
  type Breakdown,
  breakdownOf,
  emptinessOf,
  isData,
  isExclusionInDoubt,
  isOwn,
  isWithheldAnalytics,
  missedBy,
  type Rendered,
  renderedAt,
  renderedIn,
} from "./harm.ts";
import { RENDERED_EXAMPLE, renderingOf, scripted } from "./scripts.ts";
import type { Visit } from "./visit.ts";

const rule = rulesAbout<Visit>();

const CONFIRM = "Confirm with Search Console's URL Inspection.";
const MEND = "Open the page with the browser's console, and mend that error.";
const MEND_REQUEST = "Make that request succeed.";
const NO_HARM = "No harm from that was seen.";
const PRERENDER = "Render the page on the server, or at build time.";
const FEATURES = { socket: "a WebSocket", location: "the visitor's location" };
/** The most errors, and the most failed requests, that one finding quotes. */
const QUOTED = 2;

function eachRendered(check: (rendered: Rendered, visit: Visit) => Iterable<Problem>): (visit: Visit) => Problem[] {
  return (visit) => renderedIn(visit).flatMap((rendered) => [...check(rendered, visit)]);
}

function errorText({ message, url, logged }: ScriptError, { step }: Rendered): string {
  const isOther = url && url !== step.url.href;
  if (logged) return `The console says "${message}"${isOther ? `, at ${clip(url)}` : ""}.`;
  return `${isOther ? `The script ${clip(url)}` : "A script"} threw "${message}".`;
}

function requestText({ url, detail }: RefusedRequest): string {
  return `${clip(url)} was not loaded: ${detail}.`;
}

/** Advises on a failed request first, since script errors mostly follow from one. */
function fixFor(failed: RefusedRequest[], thrown: ScriptError[], missed: RefusedRequest[]): string {
  if (failed.some(({ uncertain }) => !uncertain)) return MEND_REQUEST;
  const kept = missed.find(({ outcome }) => outcome === "too-large" || outcome === "blocked");
  if (kept?.outcome === "too-large") return `Make ${clip(kept.url)} smaller: ${kept.detail}.`;
  const other = kept ?? missed[0];
  if (!other) return MEND;
  const also = kept
    ? `If it comes from ${clip(other.url)} being blocked, allow that.`
    : `The crawler may get ${clip(other.url)}, which we did not. ${CONFIRM}`;
  return thrown.length > 0 || kept ? `${MEND} ${also}` : also;
}

function breakdownProblem({ errors, failed, harm }: Breakdown, rendered: Rendered): Problem {
  const thrown = errors.filter(({ logged }) => !logged);
  const quoted = (thrown.length > 0 ? thrown : errors).slice(0, QUOTED);
  const causes = [...failed.slice(0, QUOTED).map(requestText), ...quoted.map((error) => errorText(error, rendered))];
  const more = failed.length > QUOTED ? ` ${count(failed.length - QUOTED, "more request")} failed.` : "";
  // A data request's URL is left out of the cause, so that pages of one app that fail alike are grouped.
  const [request] = failed;
  const reloads = request?.type === "document" && urlOf(request.url).pathname === rendered.step.url.pathname;
  const cause = request ? `${isData(request) ? request.type : request.url} ${request.detail}` : quoted[0]?.message;
  return {
    ...(rendered.step.kind === "redirect" ? { url: hrefOf(rendered.step.url), cause: "redirect" } : { cause }),
    uncertain: true,
    message: `${causes.join(" ")}${more} After that, ${harm}.`,
    fix: reloads
      ? "Keep its scripts from loading the page again and again."
      : fixFor(failed, thrown, missedBy(rendered)),
  };
}

function harmlessFailure(rendered: Rendered): Problem[] {
  const missed = missedBy(rendered);
  const down = missed.find((each) => isData(each) && isOwn(each, rendered) && (each.status ?? 0) >= 500);
  if (down)
    return [{ severity: "note", cause: down.detail, message: `${requestText(down)} ${NO_HARM}`, fix: MEND_REQUEST }];
  const error = rendered.facts.errors?.find(({ logged }) => !logged);
  if (!error) return [];
  const ours = rendered.facts.refused
    .filter(affectsContent)
    .find(({ outcome, uncertain }) => uncertain || outcome === "withheld");
  const fix = ours && `Mend that error, unless it comes from ${clip(ours.url)}, which we did not load.`;
  return [{ severity: "note", cause: error.message, message: `${errorText(error, rendered)} ${NO_HARM}`, fix }];
}

/** Reports an empty page where no script or request failed, though a request may have been blocked or withheld. */
function emptyRenderProblem(rendered: Rendered): Problem | null {
  const emptiness = emptinessOf(rendered);
  if (!emptiness) return null;
  const problem = (why: string, fix: string): Problem => ({
    cause: "empty",
    fix,
    message: `Its scripts were run, and ${emptiness}. ${why}`,
  });
  const [missed] = missedBy(rendered);
  if (missed)
    return problem(requestText(missed), missed.outcome === "blocked" ? "If the page needs that, allow it." : CONFIRM);
  const { askedFor } = rendered.facts;
  if (askedFor) return problem(`It asks for ${FEATURES[askedFor]}, which crawlers do not give it.`, PRERENDER);
  return problem(
    "No error or failed request says why.",
    rendered.facts.placeholder?.kind === "error"
      ? "Find where the app catches that error, and mend its cause."
      : `Crawlers do not click or log in, and have no sockets or WebGL. ${PRERENDER}`,
  );
}

function unrenderedShell(crawler: Crawler, why: string | null): Problem {
  const start = "The HTML looks like an empty application shell.";
  if (!crawler.runsScripts)
    return {
      cause: "no scripts",
      fix: PRERENDER,
      message: `${start} ${runsNoScripts(crawler)} So that is all that it gets.`,
    };
  return {
    message: `${start} Its scripts were not run, so whatever they add was missed, a noindex included. ${why ?? "Rendering was not asked for."}`,
  };
}

/** A third-party script is taken for a widget, and so as harmless, if the page has its text without it. */
function tooLarge(request: RefusedRequest, rendered: Rendered): Problem {
  const { url, type } = request;
  const mayDraw =
    type === "script" &&
    (isOwn(request, rendered) || isThin(rendered.facts) || rendered.facts.placeholder !== undefined);
  const effect = mayDraw
    ? "the page may render empty, or without what it draws"
    : "the page goes without the rest of it";
  return {
    url,
    cause: url,
    ...(mayDraw && { uncertain: true }),
    message: `The ${type} ${clip(url)} is past the 2 MB that Googlebot reads of one file, so there ${effect}.`,
  };
}

function* missedIn(rendered: Rendered, visit: Visit): Iterable<Problem> {
  const { timedOut, refused } = rendered.facts;
  if (timedOut) yield { message: "Rendering ran out of time, so what the scripts would still have done was missed." };
  const reported = breakdownOf(rendered, visit)?.failed ?? [];
  for (const request of refused.filter((each) => !reported.includes(each))) {
    const { url, type, outcome, uncertain } = request;
    const isNeeded = type === "document" || (type === "script" && isOwn(request, rendered));
    const fix =
      outcome === "failed" && type === "script" && !uncertain
        ? "Make that request succeed. Only if the page has no use for the script, take it off."
        : undefined;
    if (outcome === "past-limit" || outcome === "not-asked" || (outcome === "failed" && isNeeded))
      yield { url, cause: outcome, fix, message: requestText(request) };
  }
}

export const SCRIPT_FAILURE_RULES = [
  rule({
    id: "script-error",
    severity: "warning",
    explanation:
      "A script throws or one of its requests fails, and the page is left blank, loading, without its text, or saying so. Where the page is unharmed it is a note.",
    fix: MEND,
    ...RENDERED_EXAMPLE,
    bad: scripted("document.body.textContent = 'Application error'; cart.open()"),
    check: eachRendered((rendered, visit) => {
      const breakdown = breakdownOf(rendered, visit);
      return breakdown ? [breakdownProblem(breakdown, rendered)] : harmlessFailure(rendered);
    }),
  }),
  rule({
    id: "app-shell",
    severity: "warning",
    uncertain: true,
    explanation:
      "The HTML has scripts and next to no text, so scripts probably draw the page. They were not run, or drew no content.",
    fix: "Check it with rendering. For crawlers that run no scripts, render it on the server.",
    bad: { "/": '<!doctype html><div id="app"></div><script src="/app.js"></script>' },
    good: { "/": { body: '<script src="/app.js"></script>' } },
    check(visit) {
      const { last, crawler } = visit;
      const [rendering, rendered] = [renderingOf(visit), renderedAt(last)];
      if (!rendering || last.kind !== "page" || !last.page.document || last.page.document.unclosed) return null;
      if (rendering.ran) return rendered && !breakdownOf(rendered, visit) && emptyRenderProblem(rendered);
      return isShell(last.page.document) && unrenderedShell(crawler, rendering.why);
    },
  }),
  rule({
    id: "script-not-run",
    severity: "note",
    uncertain: true,
    explanation: "An inline script seems to add a noindex, change the canonical or redirect, and was not run.",
    fix: "Check it with rendering.",
    bad: { "/": { body: `<script>document.write('<meta name="robots" content="noindex">')</script>` } },
    good: { "/": { body: "<script>document.write(2026)</script>" } },
    check(visit) {
      const effect = visit.last.kind === "page" && visit.last.page.document?.inlineEffect;
      if (!effect || !visit.crawler.runsScripts || renderingOf(visit)?.ran !== false) return null;
      return { cause: effect, message: `An inline script seems to ${effectText(effect)}, and was not run.` };
    },
  }),
  rule({
    id: "resource-too-large",
    severity: "warning",
    explanation:
      "A script or a stylesheet is past the 2 MB that Googlebot reads of one file, unpacked. The page is rendered with that much of it, and a script that is cut does not run.",
    fix: "Split it into files under 2 MB, and load any data in it by a request of its own.",
    ...RENDERED_EXAMPLE,
    bad: { "/": { body: '<script src="/app.js"></script>' }, "/app.js": { text: "/* 3 MB */", times: 300_000 } },
    check: eachRendered((rendered) =>
      rendered.facts.refused
        .filter(({ outcome }) => outcome === "too-large")
        .map((request) => tooLarge(request, rendered)),
    ),
  }),
  rule({
    id: "render-incomplete",
    severity: "warning",
    uncertain: true,
    explanation:
      "Rendering ran past our limit of time, requests or bytes, the browser failed, or one of the site's own scripts could not be loaded.",
    fix: CONFIRM,
    ...RENDERED_EXAMPLE,
    bad: { "/": { body: '<script src="/missing.js"></script>' } },
    *check(visit) {
      const facts = "scripts" in visit.last ? visit.last.scripts?.facts : undefined;
      if (facts?.kind === "unrendered" && facts.failed) yield { cause: "browser", message: facts.why };
      yield* eachRendered(missedIn)(visit);
    },
  }),
  rule({
    id: "blocked-request",
    severity: "warning",
    explanation:
      "A script or a stylesheet asks for data, a script or a stylesheet from this site that robots.txt blocks, so the page is rendered without it.",
    fix: "If the page needs it, allow it.",
    ...RENDERED_EXAMPLE,
    bad: { ...scripted("fetch('/api/kettles')"), "/robots.txt": "User-agent: *\nDisallow: /api/\n" },
    check: eachRendered((rendered, { resources }) => {
      // Resources that the page names in a tag are reported by `blocked-resource` instead.
      const named = new Set(resources.flatMap((each) => each.resources.map(({ url }) => hrefOf(url))));
      return [...missedBy(rendered), ...rendered.facts.refused.filter(({ type }) => type === "stylesheet")]
        .filter((each) => each.outcome === "blocked" && isOwn(each, rendered) && (isData(each) || !named.has(each.url)))
        .map(({ url, type, detail }) => ({
          url,
          cause: detail,
          message: `${type === "stylesheet" ? "The page" : "A script"} asks for ${clip(url)}, which is blocked: ${detail}.`,
        }));
    }),
  }),
  rule({
    id: "post-withheld",
    severity: "warning",
    explanation:
      "A script sends a POST, which we never do. Google may, and see more. It is a note where it goes to analytics, or to another site unless the page is then taken out of search.",
    fix: "If the page's content comes from it, confirm with Search Console's URL Inspection.",
    ...RENDERED_EXAMPLE,
    bad: scripted("fetch('/graphql', { method: 'POST' })"),
    check: eachRendered((rendered, visit) =>
      rendered.facts.refused
        .filter(({ outcome }) => outcome === "withheld")
        .map((request): Problem => {
          const matters =
            (isOwn(request, rendered) && !isWithheldAnalytics(request)) ||
            (request.uncertain && isExclusionInDoubt(rendered, visit));
          return {
            url: request.url,
            ...(matters ? { uncertain: true } : { severity: "note" }),
            message: `A request to ${clip(request.url)} was withheld: ${request.detail}.`,
          };
        }),
    ),
  }),
] as const;
