// A watch runs unattended, so a failure is tried again. One that lasts is noted, and the last good answer stands in
// for it. The baseline therefore never takes in a failure, and what comes back is compared with what was there.

import { isTemporaryFailure } from "../../core/fetcher.ts";
import { CRAWL_LIMITS, WATCH_LIMITS } from "../../core/limits.ts";
import { hrefOf } from "../../core/url.ts";
import { AFTER_PROBES } from "../../crawl/probes.ts";
import type { Gatherer } from "../../site/gatherer.ts";
import { handOver } from "../../site/snapshot.ts";
import { cannotFetch, infoOf, isKnown } from "../../site/source.ts";
import type { Entry, SitemapKind } from "../../sitemap/facts.ts";

export interface Failure {
  of: "robots" | "sitemap" | "page";
  cause: string;
  /** Set for a server error, which is the site's own answer. */
  status: number | null;
}

interface Answer {
  kind: string;
  status?: number;
  code?: string;
  cause?: string;
}

function causeOf({ kind, status = 0, cause }: Answer): string | undefined {
  return kind === "failed" ? cause : isTemporaryFailure(status) ? `the site answered ${status}` : undefined;
}

function isGood(answer: Answer | undefined): boolean {
  return answer?.kind === "answered" && !causeOf(answer);
}

/** `failures` gets each URL that fails. If robots.txt and the first page both do, the site is down, and it throws. */
export function withLastAnswers(
  live: Gatherer,
  baseline: Gatherer | undefined,
  failures: Map<string, Failure>,
): Gatherer {
  let failedInARow = 0;
  let hasPage = false;
  let lastGood: URL | undefined;

  async function retried<Facts extends Answer>(ask: () => Promise<Facts>): Promise<Facts> {
    let facts = await ask();
    for (const ms of failedInARow < CRAWL_LIMITS.failures ? WATCH_LIMITS.retryMs : []) {
      if (facts.kind === "failed" ? facts.code !== "unreachable" : (facts.status ?? 0) < 500) break;
      await new Promise((resume) => setTimeout(resume, ms));
      facts = await ask();
    }
    failedInARow = causeOf(facts) ? failedInARow + 1 : 0;
    return facts;
  }

  function note(of: Failure["of"], href: string, { status = 0 }: Answer, cause: string): void {
    failures.set(href, { of, cause, status: status >= 500 ? status : null });
  }

  return {
    ...live,

    async robots(origin) {
      const facts = await retried(() => live.robots(origin));
      if (facts.kind === "unknown" || isKnown(infoOf(facts))) return facts;
      const last = await baseline?.robots(origin);
      if (!last || last.kind === "unknown" || !isKnown(infoOf(last))) return facts;
      note("robots", infoOf(facts).name, facts, causeOf(facts) ?? `the site answered ${infoOf(facts).status}`);
      return last;
    },

    async page(url, userAgent, again) {
      const href = hrefOf(url);
      // The requests under a crawler's name, and those that confirm them, go with the page's own answer.
      const isProbe = userAgent !== undefined || again === AFTER_PROBES;
      if (isProbe && baseline && failures.has(href)) return baseline.page(url, userAgent, again);
      // The crawl asks again for a page that worked, but one whose last good answer stands in did not.
      if (again) return live.page((!isProbe && failures.has(href) && lastGood) || url, userAgent, again);
      if (userAgent) {
        const facts = await retried(() => live.page(url, userAgent));
        const last = facts.kind === "answered" && facts.status === 429 && (await baseline?.page(url, userAgent));
        return last && last.kind !== "unknown" ? last : facts;
      }
      const hasNoRobots = !hasPage && failures.size > 0;
      hasPage = true;
      const facts = await (hasNoRobots ? live.page(url) : retried(() => live.page(url)));
      const cause = causeOf(facts);
      if (facts.kind === "answered" && facts.status === 200) lastGood = url;
      if (!cause) return facts;
      if (hasNoRobots) throw cannotFetch(href, { code: "unreachable", cause });
      const last = await baseline?.page(url);
      // A server error that was there before is just how the page answers.
      if (isGood(last) || facts.kind !== "answered" || facts.status < 500) note("page", href, facts, cause);
      return last && isGood(last) ? last : facts;
    },

    async sitemap(url, onEntries) {
      let batches: [Entry[], SitemapKind][] = [];
      const facts = await retried(() => {
        batches = [];
        return live.sitemap(url, async (...batch) => void batches.push(batch));
      });
      const stop = facts.kind === "answered" ? facts.file?.stop : undefined;
      const cause = causeOf(facts) ?? (stop?.why === "cut-short" ? stop.cause : undefined);
      if (cause) note("sitemap", hrefOf(url), facts, cause);
      if (cause && baseline && isGood(await baseline.sitemap(url, async () => {})))
        return baseline.sitemap(url, onEntries);
      await handOver(batches, onEntries);
      return facts;
    },
  };
}
