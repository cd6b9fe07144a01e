import { LIST_LIMITS } from "../core/limits.ts";
import { type Omission, OmissionLog } from "../core/outcome.ts";
import { clip, detached, redacted } from "../core/text.ts";
import type { Coverage } from "../site/coverage.ts";
import type { SkippedRow } from "../url-list/row.ts";

/** A row that was not judged. It is never taken as allowed. */
export interface Skip {
  row: number;
  text: string;
  why: string;
}

/** Why a row is skipped, and which kind of omission it counts as. */
export interface SkipCause extends Pick<Omission, "kind" | "choose" | "isSample"> {
  why: string;
}

export const NO_SITE: SkipCause = { kind: "unjudged", why: "it is a path with no site", choose: "origin" };

export interface Skipped {
  /** The first rows; `skippedCount` counts them all. */
  skipped: Skip[];
  skippedCount: number;
  omissions: Omission[];
}

/** A row on another origin counts as unjudged, unless the user named the origin; then it is set aside. */
export function onOtherOrigin(why: string, { isStated }: Coverage): SkipCause {
  return isStated ? { kind: "setAside", why } : { kind: "unjudged", why, choose: "origin" };
}

export class SkipLog {
  readonly #listed: Skip[] = [];
  readonly #omissions = new OmissionLog();
  #count = 0;

  add({ row, text }: Pick<Skip, "row" | "text">, { why, ...cause }: SkipCause): Skip {
    if (++this.#count <= LIST_LIMITS.listedSkips) this.#listed.push({ row, text: detached(clip(text, 2048)), why });
    this.#omissions.add({ ...cause, cause: why, count: 1, unit: "row", reason: `Row ${row}: ${why}` });
    return { row, text: redacted(text), why };
  }

  /** For a row in which the reader found no URL. */
  addUnread(row: SkippedRow): Skip {
    return this.add(row, { kind: row.isNoUrl ? "setAside" : "unjudged", why: row.why });
  }

  summary(): Skipped {
    return {
      skipped: this.#listed.toSorted((a, b) => a.row - b.row),
      skippedCount: this.#count,
      omissions: this.#omissions.all,
    };
  }
}

export function isSkip<T extends object>(outcome: T | Skip): outcome is Skip {
  return "why" in outcome;
}

export function withoutSkips<T extends object>(outcomes: readonly (T | Skip)[]): T[] {
  return outcomes.filter((outcome): outcome is T => !isSkip(outcome));
}
