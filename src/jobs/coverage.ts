import type { Row } from "../url-list/row.ts";

/**
 * One file covers one scheme, host and port. That is the origin given, else the first one met. A path is taken to
 * be there, and a URL elsewhere is never judged by the file.
 */
export class Coverage {
  origin: string | null;
  /** A URL was left out although the user never said which origin was meant. */
  guessedWrong = false;
  readonly #stated: boolean;

  constructor(stated: string | null | undefined, implied: string | null = null) {
    this.origin = stated ?? implied;
    this.#stated = Boolean(stated);
  }

  /** Looks ahead, so that paths at the top of a list get the origin of the URLs below them. */
  meet(rows: readonly Row[]): void {
    this.origin ??= rows.find(({ target }) => target?.origin)?.target?.origin ?? null;
  }

  /** Why a URL on this origin is left out, or null if the file covers it. */
  excludes(origin: string | null): string | null {
    this.origin ??= origin;
    if (origin === null || origin === this.origin) return null;
    this.guessedWrong ||= !this.#stated;
    return `it is not on ${this.origin}, which this robots.txt covers`;
  }
}
