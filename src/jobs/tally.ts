import { ensure } from "../core/collections.ts";
import { detached } from "../core/text.ts";
import type { Decider, Reason } from "../robots/robots.ts";

/** The blocked URLs that one line, or one unreachable file, accounts for. */
export interface BlockingLine extends Decider {
  origin: string | null;
  reason: Reason;
  crawlers: string[];
  urls: number;
  example: string;
}

export interface ValuableUrl extends Decider {
  url: string;
  value: number;
}

const MOST_VALUABLE = 20;
/** A URL can have a row for each keyword, so values add up. Past this many URLs, the least valuable are dropped. */
const TRACKED_URLS = 100_000;

function byValue(a: ValuableUrl, b: ValuableUrl): number {
  return b.value - a.value;
}

/** Totals of a list's blocked URLs, by line and by value, in bounded memory. */
export class BlockedTally {
  readonly #lines = new Map<string | null, Map<number | null, BlockingLine & { lastRow: number }>>();
  #values = new Map<string, ValuableUrl>();
  #lastValuedRow = -1;
  /** The greatest value that has been dropped. */
  #dropped = -1;

  add(
    origin: string | null,
    row: number,
    result: Decider & { url: string; crawler: string; reason: Reason },
    value?: number,
  ): void {
    const { url, crawler, line, rule, reason } = result;
    const lines = ensure(this.#lines, origin, () => new Map());
    const entry = ensure(lines, line, () => ({
      origin,
      reason,
      line,
      rule: rule && detached(rule),
      crawlers: [],
      urls: 0,
      example: detached(url),
      lastRow: -1,
    }));
    if (!entry.crawlers.includes(crawler)) entry.crawlers.push(crawler);
    if (entry.lastRow !== row) entry.urls++;
    entry.lastRow = row;

    if (value === undefined || row === this.#lastValuedRow) return;
    this.#lastValuedRow = row;
    const known = this.#values.get(url);
    if (known) known.value += value;
    else if (value > this.#dropped) this.#track({ url: detached(url), value, line, rule });
  }

  #track(valuable: ValuableUrl): void {
    this.#values.set(valuable.url, valuable);
    if (this.#values.size < TRACKED_URLS) return;
    const kept = this.#top(TRACKED_URLS / 10);
    this.#values = new Map(kept.map((each) => [each.url, each]));
    this.#dropped = kept.at(-1)?.value ?? -1;
  }

  #top(count: number): ValuableUrl[] {
    return [...this.#values.values()].sort(byValue).slice(0, count);
  }

  summary(): { byLine: BlockingLine[]; mostValuable: ValuableUrl[] } {
    const lines = [...this.#lines.values()].flatMap((each) => [...each.values()]);
    return {
      byLine: lines.map(({ lastRow: _, ...line }) => line).sort((a, b) => b.urls - a.urls),
      mostValuable: this.#top(MOST_VALUABLE),
    };
  }
}
