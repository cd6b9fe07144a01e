// The site's own stylesheets and scripts. They are noted as pages are judged, and each is asked for once at the end.

import pMap from "p-map";
import type { Visit } from "../checks/page/visit.ts";
import type { SiteResource } from "../checks/site/graph.ts";
import { ensure, uniqueBy } from "../core/collections.ts";
import { headerOf, isGone, isSuccess, isTurnedAway, locationOf } from "../core/fetcher.ts";
import { CRAWL_LIMITS, PAGE_LIMITS, RENDER_LIMITS } from "../core/limits.ts";
import { clip, detached, quote } from "../core/text.ts";
import { addressOf, hrefOf, httpUrl, normalPath, urlOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import { mayBeClosed } from "../generate/closing.ts";
import type { AnsweredFacts, PageFacts } from "../page/facts.ts";
import { mediaTypeOf } from "../page/media-type.ts";
import { followRedirects } from "../site/redirects.ts";
import type { SiteRules } from "../site/rules.ts";
import { isForbidden } from "../site/source.ts";
import type { ActionTest } from "./action-links.ts";
import type { CrawlStart } from "./pages.ts";
import type { CrawlPlan } from "./plan.ts";
import { AS_RESOURCE } from "./step.ts";

type Used = Omit<SiteResource, "answer">;

/** Hosts serve these themselves, so no build has them. */
const HOSTS_OWN = /^\/(?:_vercel|cdn-cgi|\.netlify)\//;

/** By HTML's rules for a stylesheet and a module, and by Fetch's for a script that is sent with nosniff. */
function refusedTypeOf(facts: AnsweredFacts, { kind, isModule }: Used): string | undefined {
  const type = mediaTypeOf(facts);
  // A folder's types are only guessed from the files' names, unless a rule sets them.
  if (!type || (facts.byHost && !facts.byHost.headerRules?.["content-type"])) return undefined;
  const isStrict = isModule || /nosniff/i.test(headerOf(facts, "x-content-type-options") ?? "");
  const isRefused = kind === "stylesheet" ? type !== "text/css" : isStrict && !/(?:java|ecma|j|live)script/.test(type);
  return isRefused ? type : undefined;
}

/** An import may import in turn, this many times. */
const IMPORT_LEVELS = 3;

function answerOf(facts: PageFacts, used: Used, url: URL): SiteResource["answer"] {
  if (facts.kind === "failed" && facts.code !== "disallowed")
    return { failure: "gives no answer", unseen: facts.code === "unreachable" ? "refused" : "limited" };
  if (facts.kind !== "answered" || locationOf(facts) !== undefined) return undefined;
  const { status, served, looksLikeHtml, effect, imports, byHost } = facts;
  const rule = byHost?.rule;
  const unseen = isForbidden(facts) ? "refused" : isTurnedAway(status) ? "limited" : undefined;
  if (status >= 400) return { failure: `answers ${status}`, unseen, rule };
  // Some scripts are sent as text/html, but have no title.
  if (served?.titles.length || looksLikeHtml) return { failure: "is answered with a web page", rule };
  const type = isSuccess(status) && refusedTypeOf(facts, used);
  if (type)
    return {
      failure: `is sent as ${quote(type)}, which a browser refuses`,
      rule: rule ?? byHost?.headerRules?.["content-type"],
    };
  return { effect, imports: imports?.flatMap((href) => httpUrl(href, url)?.href ?? []) };
}

function locationIn({ url, facts }: { url: URL; facts: PageFacts }): URL | null {
  const location = facts.kind === "answered" ? locationOf(facts) : undefined;
  return location === undefined ? null : httpUrl(location, url);
}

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
      else if (this.#used.size < PAGE_LIMITS.urls && this.#mayAsk(url))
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

  #blockOf(url: URL): string | undefined {
    const verdict = this.#isOwn(url) && this.#rules.check(GOOGLEBOT, normalPath(url));
    if (!verdict || verdict.allowed) return undefined;
    return `is blocked by ${verdict.line ? `line ${verdict.line} of ` : ""}robots.txt`;
  }

  #mayAsk(url: URL): boolean {
    return this.#isOwn(url) && !this.#blockOf(url);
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

  async #answerFor(used: Used, isByName: boolean): Promise<SiteResource["answer"]> {
    const blocked = this.#blockOf(urlOf(used.url));
    if (blocked) return { failure: blocked };
    const { steps, last, end } = await followRedirects(urlOf(used.url), {
      limit: PAGE_LIMITS.redirects,
      ask: async (url, isFirst) => ({ url, facts: await this.#factsAt(url, isFirst && isByName) }),
      targetOf: (step) => {
        const next = locationIn(step);
        return next && this.#mayAsk(next) ? next : null;
      },
    });
    const [next, [{ facts }]] = [locationIn(last), steps];
    const block = next && this.#blockOf(next);
    const failure =
      end === "arrived" ? block && `redirects to ${clip(next.href)}, which ${block}` : "redirects without end";
    const answer = failure ? { failure } : answerOf(last.facts, used, last.url);
    const redirectedBy = steps.length > 1 && facts.kind === "answered" && facts.byHost?.rule;
    return answer && redirectedBy ? { ...answer, rule: redirectedBy } : answer;
  }

  /** Under a Crawl-delay each takes as long as a page, so they are fewer. */
  get #most(): number {
    if (this.#plan.source.kind === "folder") return Infinity;
    return this.#crawlDelay > 0 ? CRAWL_LIMITS.resourcesWithDelay : CRAWL_LIMITS.resources;
  }

  #chosen(): Used[] {
    return this.#byUse().slice(0, this.#most);
  }

  /** The stylesheets that these import, and that are not among them. */
  #importsOf(asked: readonly SiteResource[]): Used[] {
    const known = new Set(asked.map(({ url }) => url));
    const imported = asked.flatMap(({ answer, usedBy, line }) =>
      (answer?.imports ?? [])
        .map((href) => urlOf(href))
        .filter((url) => this.#isOwn(url) && !known.has(addressOf(url)))
        .map(
          (url): Used => ({ url: addressOf(url), kind: "stylesheet", isModule: false, isImported: true, usedBy, line }),
        ),
    );
    return uniqueBy(imported, ({ url }) => url).slice(0, this.#most - asked.length);
  }

  #askFor(chosen: readonly Used[], byName: readonly string[] = []): Promise<SiteResource[]> {
    const ask = async (used: Used): Promise<SiteResource> => ({
      ...used,
      answer: await ensure(this.#asked, used.url, () => this.#answerFor(used, byName.includes(used.url))),
    });
    return pMap(chosen, ask, { concurrency: CRAWL_LIMITS.atOnce });
  }

  /** Whether a script seems to add a noindex, change the canonical or redirect. It may do so on a few pages only, which a sample would miss. */
  async scriptsMayExclude(): Promise<boolean> {
    const scripts = await this.#askFor(this.#chosen().filter(({ kind }) => kind === "script"));
    return scripts.some(({ answer }) => answer?.effect);
  }

  /** `byName` are asked for under Googlebot's name. */
  async ask(byName: readonly string[]): Promise<SiteResource[]> {
    const asked = await this.#askFor(this.#chosen(), byName);
    for (let level = 0; level < IMPORT_LEVELS; level++) asked.push(...(await this.#askFor(this.#importsOf(asked))));
    const unseen = asked.find(({ answer }) => answer?.unseen === "refused");
    // A firewall that has begun to refuse us refuses the page too, and so does a server that is down.
    const page = unseen && (await this.#plan.site.pageAgain(urlOf(unseen.usedBy[0]), AS_RESOURCE));
    const failsAlone = page?.kind === "answered" && isSuccess(page.status);
    return asked.map((each) =>
      each.answer?.unseen === "refused" ? { ...each, answer: { ...each.answer, failsAlone } } : each,
    );
  }
}
