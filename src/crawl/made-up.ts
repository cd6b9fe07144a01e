// A server that answers every URL with one page makes a deleted page look sound.

import type { PageResult } from "../checks/page/judge.ts";
import { isNamedBySlug } from "../checks/page/missing.ts";
import { STAND_IN_RULES } from "../checks/page/stand-ins.ts";
import type { Visit } from "../checks/page/visit.ts";
import { copiesIn, withCopies } from "../checks/site/copies.ts";
import type { JudgedPage } from "../checks/site/graph.ts";
import { MADE_UP_PATH, sectionOf } from "../core/url.ts";
import type { Site } from "../site/site.ts";
import { contentIn, judgedAlone } from "./check.ts";
import { renderPlan } from "./render-plan.ts";
import { type VisitOptions, visit } from "./visit.ts";

/** A home page, which is what such a server sends, has at least this many links. */
const MENU_LINKS = 3;

/** Compares pages with the answer to a made-up URL, which is asked for once for each folder. */
export class MadeUpAnswers {
  readonly #site: Site;
  readonly #options: VisitOptions;
  readonly #answers = new Map<string, Promise<JudgedPage>>();

  constructor(site: Site, { crawler, now, leaves }: Pick<VisitOptions, "crawler" | "now" | "leaves">) {
    this.#site = site;
    this.#options = { crawler, now, leaves, isOneOfMany: true, fetchesBlocked: false };
  }

  #answerAt(url: URL, basis: PageResult["basis"]): Promise<JudgedPage> {
    const key = `${basis} ${url.href}`;
    const render = renderPlan(basis === "rendered", null);
    const answer = this.#answers.get(key) ?? visit(this.#site, url, { ...this.#options, render }).then(judgedAlone);
    this.#answers.set(key, answer);
    return answer;
  }

  /** The page, as a soft 404 if it is that answer. Nothing is asked for a page whose URL names its heading or title. */
  async compared(page: PageResult, visited: Visit): Promise<PageResult> {
    const { url } = visited.last;
    const content = contentIn({ ...visited, steps: [visited.last] });
    if (page.finalState !== "indexable" || url.pathname === "/" || !content || content.links < MENU_LINKS) return page;
    if (isNamedBySlug(url, content.heading ?? page.title ?? "")) return page;
    // A site may lie under a path.
    const folder = new URL(sectionOf(url.pathname), url);
    const final = { page: { ...page, url: page.finalUrl ?? page.url }, content, inSitemap: false };
    const madeUp = await this.#answerAt(new URL(MADE_UP_PATH, folder), page.basis);
    if (!copiesIn([madeUp, final], [madeUp]).likeMadeUp.has(final)) return page;
    // The page may be the one that the home page redirects to.
    const copies = copiesIn([await this.#answerAt(folder, page.basis), final], [madeUp]);
    if (!copies.likeMadeUp.has(final)) return page;
    const [{ id, severity, fix, uncertain }] = STAND_IN_RULES;
    const message = "The site gives the same page for a URL that was made up.";
    return {
      ...withCopies(page, final, copies),
      findings: [{ id, severity, line: null, message, fix, uncertain }, ...page.findings],
    };
  }
}
