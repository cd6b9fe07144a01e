// A watch runs unattended, so a failure is tried again before it counts.

import { WATCH_LIMITS } from "../../core/limits.ts";
import type { PageFacts } from "../../page/facts.ts";
import type { Gatherer } from "../../site/gatherer.ts";

function isFailure(facts: { kind: string; status?: number; code?: string }): boolean {
  return facts.kind === "failed" ? facts.code === "unreachable" : (facts.status ?? 0) >= 500;
}

async function retried<Facts extends { kind: string }>(ask: () => Promise<Facts>): Promise<Facts> {
  let facts = await ask();
  for (const ms of WATCH_LIMITS.retryMs) {
    if (!isFailure(facts)) break;
    await new Promise((resume) => setTimeout(resume, ms));
    facts = await ask();
  }
  return facts;
}

/** Retries failed requests. A page that still fails is reported to `onSilent`, and keeps its `baseline` response. */
export function withRetries(
  live: Gatherer,
  baseline: Gatherer | undefined,
  onSilent: (url: URL, cause: string) => void,
): Gatherer {
  return {
    ...live,
    robots: (origin) => retried(() => live.robots(origin)),
    async page(url, _, again): Promise<PageFacts> {
      if (again) return live.page(url, undefined, again);
      const facts = await retried(() => live.page(url));
      const cause =
        facts.kind === "failed"
          ? facts.cause
          : facts.kind === "answered" && facts.status === 429 && "the site answered 429";
      if (!cause) return facts;
      onSilent(url, cause);
      const known = await baseline?.page(url);
      return known?.kind === "answered" ? known : facts;
    },
  };
}
