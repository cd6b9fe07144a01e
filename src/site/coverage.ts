// Decides which URLs a given robots.txt covers, and which origin bare paths belong to.

import { detached } from "../core/text.ts";
import type { SiteRules } from "./rules.ts";

/** Other origins that are counted one by one. */
const COUNTED_ORIGINS = 1000;
const LISTED_ORIGINS = 10;

export interface CoverageSummary {
  /** URLs on other origins were left out, and the user did not say which origin was meant. */
  originUnclear: boolean;
  /** Those origins, the most frequent first. */
  otherOrigins: { origin: string; urls: number }[];
}

/** The most frequent origin; the first one on a tie. */
export function bulkOf(origins: Iterable<string | null | undefined>): string | null {
  const counts = new Map<string, number>();
  for (const origin of origins) if (origin) counts.set(origin, (counts.get(origin) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? null;
}

/**
 * A robots.txt covers one origin: the one that the user named, else the one that it was fetched from, else the most
 * common one among the URLs. Bare paths belong to that origin, and URLs on other origins are never judged by the file.
 */
export class Coverage {
  origin: string | null;
  /** The user named the origin. */
  readonly isStated: boolean;
  readonly #others = new Map<string, number>();

  constructor(stated: string | undefined, ...files: (SiteRules | undefined)[]) {
    this.origin = stated ?? files.find((rules) => rules?.source.origin)?.source.origin ?? null;
    this.isStated = stated !== undefined;
  }

  /** If the origin is still unknown, sets it to the most common one among `items`. */
  inferOrigin<T>(items: readonly T[], originOf: (item: T) => string | null | undefined): void {
    this.origin ??= bulkOf(items.map(originOf));
  }

  /** Why a URL on this origin is left out, or null if the file covers it. */
  excludes(origin: string | null): string | null {
    this.origin ??= origin;
    if (origin === null || origin === this.origin) return null;
    const urls = this.#others.get(origin);
    if (urls) this.#others.set(origin, urls + 1);
    else if (this.#others.size < COUNTED_ORIGINS) this.#others.set(detached(origin), 1);
    return `it is not on ${this.origin}, which this robots.txt covers`;
  }

  summary(): CoverageSummary {
    const others = [...this.#others].map(([origin, urls]) => ({ origin, urls })).sort((a, b) => b.urls - a.urls);
    return { originUnclear: !this.isStated && others.length > 0, otherOrigins: others.slice(0, LISTED_ORIGINS) };
  }
}
