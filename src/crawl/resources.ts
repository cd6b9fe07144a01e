// The site's own stylesheets and scripts. They are noted as pages are judged, and each is asked for once at the end.

import pMap from "p-map";
import type { Visit } from "../checks/page/visit.ts";
import type { SiteResource } from "../checks/site/graph.ts";
import { ensure, uniqueBy } from "../core/collections.ts";
import { isGone, isSuccess } from "../core/fetcher.ts";
import { CRAWL_LIMITS, PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { detached } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, normalPath, urlOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import { mayBeClosed } from "../generate/closing.ts";
import type { PageFacts } from "../page/facts.ts";
import type { Verdict } from "../robots/robots.ts";
import type { SiteRules } from "../site/rules.ts";
import type { ActionTest } from "./action-links.ts";
import type { CrawlStart } from "./pages.ts";
import type { CrawlPlan } from "./plan.ts";
import { resourceAnswer, withRefusalsChecked } from "./resource-answer.ts";
import { AS_RESOURCE } from "./step.ts";

type Used = Omit<SiteResource, "answer">;

/** Hosts serve these themselves, so no build has them. */
const HOSTS_OWN = /^\/(?:_vercel|cdn-cgi|\.netlify)\//;

/** An import may import in turn, this many times. */
const IMPORT_LEVELS = 3;

export class ResourceLog {
  /** The paths of all kinds of resources that a rule for waste could match, up to one past the limit of pages. */
  readonly closable = new Set<string>();
  readonly #used = new Map<string, Used>();
  readonly #asked = new Map<string, Promise<SiteResource["answer"]>>();
  readonly #crawlDelay: number;
  readonly #plan: CrawlPlan;
  readonly #rules: SiteRules;
  readonly #origin: string;
  readonly #actions: ActionTest | undefined;

  constructor(plan: CrawlPlan, { home, rules, actions, crawlDelay }: CrawlStart) {
    this.#crawlDelay = crawlDelay;
    this.#plan = plan;
    this.#rules = rules;
    this.#origin = home.origin;
    this.#actions = actions;
  }

  #keepOpen(path: string): void {
    if (mayBeClosed(path) && !this.closable.has(path) && this.closable.size <= PAGE_LIMITS.urls)
      this.closable.add(detached(path));
  }

  /** A page may be rendered after it was first added. */
  addRequests({ last }: Visit): void {
    const facts = last.kind === "page" ? last.scripts?.facts : undefined;
    for (const path of (facts?.kind === "rendered" && facts.closable) || []) this.#keepOpen(path);
  }

  add({ steps: [first], resources }: Visit): void {
    if (first.kind !== "page" || first.page.status !== 200) return;
    const [{ document, base }, user] = [first.page, hrefOf(first.url)];
    const own = resources.find(({ origin }) => origin === this.#origin)?.resources ?? [];
    const isModule = (url: URL): boolean =>
      document?.modules?.some((src) => httpUrl(src, base)?.href === url.href) === true;
    for (const { url, kind, line } of own) {
      this.#keepOpen(url.pathname + url.search);
      if (kind !== "stylesheet" && kind !== "script") continue;
      const address = addressOf(url);
      const known = this.#used.get(address);
      if (known) known.usedBy.push(user);
      else if (this.#used.size < PAGE_LIMITS.urls && this.#isOwn(url) && this.#verdictOn(url).allowed)
        this.#used.set(detached(address), {
          url: detached(address),
          kind,
          isModule: isModule(url),
          usedBy: [user],
          line,
        });
    }
  }

  #isOwn(url: URL): boolean {
    if (this.#plan.source.kind === "folder" && HOSTS_OWN.test(url.pathname)) return false;
    return url.origin === this.#origin && !this.#actions?.isTarget(url);
  }

  #verdictOn(url: URL): Verdict {
    return this.#rules.check(GOOGLEBOT, normalPath(url));
  }

  get mainStylesheets(): string[] {
    const all = this.#byUse().flatMap(({ kind, url }) => (kind === "stylesheet" ? url : []));
    return all.slice(0, RENDER_LIMITS.byName.stylesheets);
  }

  #byUse(): Used[] {
    return [...this.#used.values()].sort((a, b) => b.usedBy.length - a.usedBy.length);
  }

  /** What Googlebot's name gets needs no second request, unless that name is refused. */
  async #factsAt(url: URL, isByName: boolean): Promise<PageFacts> {
    const { site } = this.#plan;
    const theirs = isByName ? await site.page(url, userAgentOf(GOOGLEBOT) ?? undefined, true) : undefined;
    const isGiven = theirs?.kind === "answered" && (isSuccess(theirs.status) || isGone(theirs.status));
    return isGiven ? theirs : site.pageAgain(url, AS_RESOURCE, undefined, true);
  }

  #answerFor(used: Used, isByName: boolean): Promise<SiteResource["answer"]> {
    return resourceAnswer(used, {
      factsAt: (url, isFirst) => this.#factsAt(url, isFirst && isByName),
      isOwn: (url) => this.#isOwn(url),
      verdictOn: (url) => this.#verdictOn(url),
    });
  }

  /** Under a Crawl-delay each takes as long as a page, so they are fewer. */
  get #most(): number {
    if (this.#plan.source.kind === "folder") return Infinity;
    return this.#crawlDelay > 0 ? CRAWL_LIMITS.resourcesWithDelay : CRAWL_LIMITS.resources;
  }

  #chosen(): Used[] {
    return this.#byUse().slice(0, this.#most);
  }

  /** The files that these import, and that are not among them. */
  #importsOf(asked: readonly SiteResource[]): Used[] {
    const known = new Set(asked.map(({ url }) => url));
    const imported = asked.flatMap(({ answer, kind, usedBy, line }) =>
      (answer?.imports ?? [])
        .map((href) => urlOf(href))
        .filter((url) => this.#isOwn(url) && !known.has(addressOf(url)))
        .map((url): Used => ({ url: addressOf(url), kind, isModule: false, isImported: true, usedBy, line })),
    );
    const stylesFirst = imported.sort((a, b) => Number(a.kind === "script") - Number(b.kind === "script"));
    return uniqueBy(stylesFirst, ({ url }) => url).slice(0, this.#most - asked.length);
  }

  #askFor(chosen: readonly Used[], byName: readonly string[] = []): Promise<SiteResource[]> {
    const ask = async (used: Used): Promise<SiteResource> => {
      const answer = await ensure(this.#asked, used.url, () => this.#answerFor(used, byName.includes(used.url)));
      // What a script loads is only guessed, so it is no fault if that fails.
      const isGuess = used.isImported && used.kind === "script";
      return { ...used, answer: isGuess && answer?.failure ? undefined : answer };
    };
    return pMap(chosen, ask, { concurrency: CRAWL_LIMITS.atOnce });
  }

  async #askWithImports(chosen: readonly Used[], byName?: readonly string[]): Promise<SiteResource[]> {
    const asked = await this.#askFor(chosen, byName);
    for (let level = 0; level < IMPORT_LEVELS; level++) asked.push(...(await this.#askFor(this.#importsOf(asked))));
    return asked;
  }

  /** Whether a script seems to add a noindex, change the canonical or redirect. It may do so on a few pages only, which a sample would miss. */
  async scriptsMayExclude(): Promise<boolean> {
    const scripts = await this.#askWithImports(this.#chosen().filter(({ kind }) => kind === "script"));
    return scripts.some(({ answer }) => answer?.effect);
  }

  /** `byName` are asked for under Googlebot's name. */
  async ask(byName: readonly string[]): Promise<SiteResource[]> {
    const asked = await this.#askWithImports(this.#chosen(), byName);
    return withRefusalsChecked(this.#plan.site, asked, ({ usedBy }) => urlOf(usedBy[0]));
  }
}
