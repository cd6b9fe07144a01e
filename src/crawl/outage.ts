// Distinguishes a site that has stopped answering from one that only has a broken or private section.

import { notAsked } from "../checks/page/judge.ts";
import type { JudgedPage, PageContent } from "../checks/site/graph.ts";
import { isGone, isRefusal, isTemporaryFailure, wasNotRequested } from "../core/fetcher.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { urlOf } from "../core/url.ts";
import type { Site } from "../site/site.ts";

export type Outage =
  | { by: "down" }
  /** `refusal` is what the firewall answers, in the form of `answerOf`. */
  | { by: "turned-away"; refusal: string | undefined };

const DOWN: Outage = { by: "down" };

/** A firewall's page has less text than this. */
const NOTICE_TEXT = 1000;

export class OutageWatch {
  /** Set if a snapshot has no record of a recheck, as is the case with those from early releases. */
  isInDoubt = false;
  readonly #site: Site;
  /** Pages in a row that failed, or that repeated one text or one redirect. */
  #suspects = 0;
  #rechecks = 0;
  #hasRefusals = false;
  /** The first page that answered 503, as nginx does past a rate limit. */
  #unavailable: string | undefined;
  #homeTitle: string | undefined;
  #previous: string | undefined;
  /** The last two pages that answered 200, with different texts. The later one may be a firewall's page. */
  #worked: JudgedPage[] = [];

  constructor(site: Site) {
    this.#site = site;
  }

  /** Equal for pages that got the same answer: a key for the text, or else the status. */
  answerOf({ page: { hops, url, title }, content }: JudgedPage): string {
    const status = hops[0]?.status;
    return status === 200 ? ((content && this.#keyOf(title, content)) ?? url) : String(status);
  }

  /** A firewall's page may quote another id each time, so a short page goes by its title, unless that is the site's. */
  #keyOf(title: string | null, { textHash, textLength }: Pick<PageContent, "textHash" | "textLength">): string | null {
    return title && title !== this.#homeTitle && textLength < NOTICE_TEXT ? `title ${title}` : textHash;
  }

  /** Records each judged page, and returns the outage if the crawl should end. */
  async after(judged: JudgedPage): Promise<Outage | undefined> {
    const { page } = judged;
    this.#homeTitle ??= page.title ?? "";
    if (page.state === "blocked" || page.reason === "handed-over" || notAsked(page)) return undefined;
    const [answer, status] = [this.answerOf(judged), page.hops[0]?.status ?? null];
    const current = page.redirected ? page.finalUrl?.split("?", 1)[0] : answer;
    const isRepeat = current === this.#previous;
    const hasFailed = page.state === "unknown" || page.state === "http-error";
    this.#previous = current;
    if (status === 200 && !isRepeat) this.#worked = [judged, ...this.#worked.slice(0, 1)];
    if (status === 503) this.#unavailable ??= page.url;
    this.#hasRefusals ||= isRefusal(status) || (judged.inSitemap && isGone(status));
    this.#suspects = hasFailed || isRepeat ? this.#suspects + 1 : 0;
    if (this.#suspects < CRAWL_LIMITS.failures) return undefined;
    this.#suspects = 0;
    const worked = this.#worked.find((each) => this.answerOf(each) !== answer);
    if (worked) return this.#recheck(worked, answer);
    // With no good page to recheck, a site that answers at all, as with a login, is not down.
    return status === null || isTemporaryFailure(status) ? DOWN : undefined;
  }

  /** Rechecks at the end, since a firewall that blocks us late causes only a few errors, like private or deleted pages. */
  async atEnd(): Promise<Outage | undefined> {
    if (await this.#wasThrottled()) return { by: "turned-away", refusal: "503" };
    const [worked] = this.#worked;
    const outage = this.#hasRefusals && worked ? await this.#recheck(worked) : undefined;
    return outage === DOWN ? undefined : outage;
  }

  /** Whether a page that answered 503 among many requests works when it is asked for alone. */
  async #wasThrottled(): Promise<boolean> {
    if (!this.#unavailable) return false;
    const facts = await this.#site.pageAgain(urlOf(this.#unavailable), ++this.#rechecks);
    return facts.kind === "answered" && facts.status < 400;
  }

  /** Asks again for a page that worked. `suspect` is the answer that the latest pages got. */
  async #recheck({ page }: JudgedPage, suspect?: string): Promise<Outage | undefined> {
    const facts = await this.#site.pageAgain(urlOf(page.url), ++this.#rechecks);
    this.isInDoubt ||= facts.kind === "unknown";
    if (facts.kind === "unknown" || (facts.kind === "failed" && wasNotRequested(facts))) return undefined;
    if (facts.kind === "failed") return facts.code === "challenged" ? { by: "turned-away", refusal: undefined } : DOWN;
    if (facts.status >= 500) return DOWN;
    if (facts.status !== 200) return { by: "turned-away", refusal: String(facts.status) };
    const answer = facts.served && this.#keyOf(facts.served.titles[0]?.text ?? null, facts.served);
    return answer === suspect ? { by: "turned-away", refusal: suspect } : undefined;
  }
}
