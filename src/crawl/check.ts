// Checks one URL of a site that is being crawled.

import { contentOf, judgeVisit } from "../checks/page/judge.ts";
import type { Visit } from "../checks/page/visit.ts";
import type { JudgedPage, PageContent } from "../checks/site/graph.ts";
import { isGone } from "../core/fetcher.ts";
import { hreflangProblem } from "../core/hreflang.ts";
import { addressOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import type { DocumentFacts } from "../page/facts.ts";
import { linksWithRel, metasNamed } from "../page/page.ts";
import { alternatesOf } from "../page/relations.ts";
import { isShell } from "../page/rendered.ts";
import { hashOf } from "../page/text-hash.ts";
import { fingerprint } from "../sitemap/seen.ts";
import type { ActionTest } from "./action-links.ts";
import type { CrawlPlan } from "./plan.ts";
import { type RenderPlan, renderPlan } from "./render-plan.ts";
import { type VisitOptions, visit } from "./visit.ts";

export function visitInCrawl(
  { site, now }: CrawlPlan,
  url: URL,
  actions: ActionTest | undefined,
  extras?: Pick<VisitOptions, "render" | "askAs" | "fetchesBlocked" | "followsBlocked">,
): Promise<Visit> {
  const leaves = actions?.isTarget;
  return visit(site, url, {
    crawler: GOOGLEBOT,
    now,
    isOneOfMany: true,
    isInCrawl: true,
    fetchesBlocked: false,
    leaves,
    ...extras,
  });
}

/** By default, app shells are rendered, and any page with scripts if `isChosen`. A folder's are only on request. */
export function renderPlanIn({ source, render }: CrawlPlan, isChosen: boolean): RenderPlan | undefined {
  return renderPlan(render, source.kind === "folder" ? null : isChosen ? "scripted" : "shells");
}

function textHashOf(document: DocumentFacts): string | null {
  return document.textLength > 0 && !isShell(document) ? document.textHash : null;
}

/** Undefined unless the URL itself answers with HTML. */
export function contentIn(visited: Visit): PageContent | undefined {
  const page = visited.steps[0].kind === "page" ? contentOf(visited) : null;
  if (!page?.document) return undefined;
  const { document } = page;
  const served = visited.last.kind === "page" ? visited.last.scripts?.served.document : undefined;
  const images = document.images.map(([src]) => src).join(" ");
  return {
    textHash: textHashOf(document),
    bodyKey: fingerprint(document.textHash + images),
    imagesKey: fingerprint(images),
    textLength: document.textLength,
    servedLength: (served ?? document).textLength,
    mainLength: document.mainLength,
    passage: document.passage,
    proseLength: document.proseLength,
    sketch: document.sketch,
    heading: document.headings[0]?.text,
    shortBody: document.shortBody,
    alternates: alternatesOf(page).flatMap(({ url, line, inHead, code }) =>
      url && inHead ? { url: addressOf(url), line, isUsable: !hreflangProblem(code) } : [],
    ),
    links: document.anchors.length,
    emptyLinks: document.emptyLinks ?? 0,
    hasStylesheet: linksWithRel(page, "stylesheet").length > 0,
    parts: document.stretches && [
      ...document.stretches,
      ...document.images.map(([src]) => hashOf(src.replace(/^[./]+/, ""))),
    ],
    isWordPress: metasNamed(page, "generator").some(({ content }) => content.startsWith("WordPress")),
  };
}

/** For a URL that no link or sitemap led to, such as a made-up one. */
export function judgedAlone(visited: Visit): JudgedPage {
  const { last } = visited;
  const error = last.kind === "page" && isGone(last.page.status) ? last.page.document : null;
  return {
    page: judgeVisit(visited),
    content: contentIn(visited),
    inSitemap: false,
    ...(error && {
      errorPage: {
        title: error.titles[0]?.text || null,
        heading: error.headings[0]?.text,
        textHash: textHashOf(error),
        textLength: error.textLength,
      },
    }),
  };
}
