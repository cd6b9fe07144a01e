// What scripts do to a page.

import { capitalise, clip, count, figure, list, quote } from "../../core/text.ts";
import { hrefOf, httpUrl } from "../../core/url.ts";
import { runsNoScripts } from "../../crawlers/crawler.ts";
import { directivesOf } from "../../page/directives.ts";
import type { RefusedRequest, ScriptError } from "../../page/facts.ts";
import { withDocument } from "../../page/page.ts";
import { canonicalsOf } from "../../page/relations.ts";
import { type Example, type Problem, rulesAbout, UNDOCUMENTED } from "../rule.ts";
import {
  breakdownOf,
  emptinessOf,
  isExclusionInDoubt,
  MOST_TEXT,
  type Rendered,
  renderedAt,
  renderedIn,
  textLossOf,
} from "./harm.ts";
import type { Visit } from "./visit.ts";

/** Whether a page's scripts were run, and with what result. */
export type Rendering = { screenshot?: string } & (
  | /** `why` is null where the page was not among those to render. */ { ran: false; why: string | null }
  /** `servedText` is the share of the text seen without scripts. Old snapshots have no `errors` or `mainLength`. */
  | {
      ran: true;
      timedOut: boolean;
      servedText: number;
      refused: RefusedRequest[];
      errors?: ScriptError[];
      mainLength?: number;
      /** Almost none of the page's text is visible. */
      isHidden?: true;
    }
);

/** Null for a page that has no script and was not rendered. */
export function renderingOf({ last, crawler }: Visit): Rendering | null {
  if (last.kind !== "page") return null;
  const rendered = renderedAt(last);
  if (!rendered) {
    const unrendered = last.scripts?.facts.kind === "unrendered" ? last.scripts.facts : null;
    const { status } = last.page;
    const byStatus = status === 200 ? null : `A page that answers ${status} is not rendered.`;
    const why = unrendered?.why ?? (crawler.runsScripts ? byStatus : runsNoScripts(crawler));
    const screenshot = unrendered?.screenshot;
    return last.page.document?.scriptCount || screenshot ? { ran: false, why, screenshot } : null;
  }
  const { document, timedOut, refused, errors, mainLength, placeholder, screenshot } = rendered.facts;
  if (!document) return { ran: false, why: "They never let the browser finish." };
  const servedText = Math.min(1, (rendered.served.document?.textLength ?? 0) / (document.textLength || 1));
  return {
    ran: true,
    timedOut,
    servedText: document.textLength === 0 ? 1 : Math.round(servedText * 100) / 100,
    refused,
    errors,
    mainLength,
    ...(placeholder?.kind === "hidden" && { isHidden: true }),
    screenshot,
  };
}

function* changesIn(rendered: Rendered, visit: Visit): Iterable<Problem> {
  const [{ step, served, facts }, { crawler, now }] = [rendered, visit];
  const isBroken = breakdownOf(rendered, visit) !== null;
  const afterFailure =
    isBroken || isExclusionInDoubt(rendered, visit)
      ? { fix: "A script failed or went without its data first, so this may be an error page. Start with that." }
      : {};
  if (step.kind === "redirect")
    yield {
      ...afterFailure,
      cause: "redirect",
      severity: "warning",
      message: `Served, ${clip(hrefOf(step.url))} is a page. Rendered, it redirects to ${clip(hrefOf(step.redirect.target))}`,
    };
  if (step.kind !== "page" || !served.document || !facts.document) return;
  const sides = [served, withDocument(served, facts.document)];
  const [was, is] = sides.map((page) => directivesOf(page, crawler, now).noindex);
  if (!was && is)
    yield {
      ...afterFailure,
      cause: "noindex",
      severity: "warning",
      message: `Served, it has no noindex. Rendered, it has ${is.source}, which counts.`,
    };
  if (was && !is) {
    const fix = "Leave the noindex out of the served HTML of a page that should be found.";
    yield {
      cause: "noindex removed",
      severity: "warning",
      line: was.line,
      fix,
      message: "Served, it is noindex. A script takes that away, but Google may not run it, so the noindex stands.",
    };
  }
  const [before = "", after = ""] = sides.map((page) =>
    list(
      canonicalsOf(page).map(({ url }) => clip(url)),
      3,
    ),
  );
  if (before && before !== after)
    yield {
      cause: "canonical",
      severity: "warning",
      uncertain: true,
      message: `Served, the canonical is ${before}. Rendered, it is ${after || "gone"}. ${UNDOCUMENTED}`,
    };
  else if (before !== after)
    yield {
      cause: "canonical added",
      message: `Served, it has no canonical. Rendered, it names ${after}, which counts.`,
    };
  // A broken page is reported by the script failure rules. Its other changes are accidental, so they are skipped.
  if (isBroken || emptinessOf(rendered)) return;
  const loss = textLossOf(rendered);
  if (loss)
    yield {
      cause: "text lost",
      severity: "warning",
      uncertain: true,
      fix: "The rendered text is what is indexed, so let the scripts keep all that should be found.",
      message: `${capitalise(loss)}.`,
    };
  if (facts.routedTo)
    yield {
      cause: "address",
      fix: "If the page has moved, redirect on the server.",
      message: `A script puts ${clip(facts.routedTo)} in the address bar without loading it, which is no redirect.`,
    };
  const [oldTitle = "", title = ""] = [served.document, facts.document].map(({ titles }) => titles[0]?.text);
  if (oldTitle !== title)
    yield { cause: "title", message: `Served, the title is ${quote(oldTitle)}. Rendered, it is ${quote(title)}.` };
  const [oldText, text] = [served.document.textLength, facts.document.textLength];
  if (oldText < text * MOST_TEXT)
    yield {
      cause: "text",
      message: `Served, it has ${count(oldText, "character")} of text. Rendered, it has ${figure(text)}. Most AI crawlers run no scripts.`,
    };
  const known = new Set(served.document.anchors.map(([href]) => href));
  const added = facts.document.anchors.filter(([href]) => !known.has(href));
  // Off-site links get their own cause: banners and widgets add them to every page, and a crawl needs none of them.
  const isOnSite = added.some(([href]) => httpUrl(href, served.base)?.origin === step.url.origin);
  if (added.length > 0)
    yield {
      cause: isOnSite ? "links" : "outside links",
      message: `Served, it has ${count(known.size, "link")}. Scripts add ${figure(added.length)}.`,
    };
}

export function scripted(code: string): Example {
  return { "/": { body: `<script>${code}</script>` } };
}

export const RENDERED_EXAMPLE = { given: { render: true }, good: scripted("document.body.dataset.ready = 1") } as const;

export const SCRIPT_RULES = [
  rulesAbout<Visit>()({
    id: "changed-by-script",
    severity: "note",
    explanation:
      "Scripts change the page's noindex, canonical, address, title, text or links. It is a warning where that decides what is indexed.",
    fix: "Nothing, if that is meant. What is in the served HTML is seen sooner, and by every crawler.",
    ...RENDERED_EXAMPLE,
    bad: scripted("document.title = 'Teapots'"),
    check: (visit) => renderedIn(visit).flatMap((rendered) => [...changesIn(rendered, visit)]),
  }),
] as const;
