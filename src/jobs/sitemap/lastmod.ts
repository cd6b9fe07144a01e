import { type DateOrder, readDate } from "../../core/dates.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import type { Row } from "../../url-list/row.ts";

/** Rows held back while waiting for a date that settles the order. */
const UNDECIDED_ROWS = 100_000;

/** Turns a list's dates into lastmod values. A date is never guessed or invented. */
export class LastmodReader {
  #order: DateOrder | undefined;
  readonly #isStated: boolean;

  constructor(order?: DateOrder) {
    this.#order = order;
    this.#isStated = order !== undefined;
  }

  /** One date such as 25/03/2024 settles the order for the rest of its column. */
  #learn(rows: readonly Row[]): void {
    if (this.#isStated) return;
    for (const row of rows) {
      const written = (row.target && row.lastmod) || "";
      if (!/^\d\d?[/-]/.test(written)) continue;
      const [only, other] = (["day-first", "month-first"] as const).filter((order) => readDate(written, order));
      if (!only || other) continue;
      if (this.#order && this.#order !== only) {
        throw new CanicrawlError(
          "invalid-input",
          `Row ${row.row}: ${quote(written)} is ${only}, but earlier dates are ${this.#order}. Write them all as 2026-01-31.`,
        );
      }
      this.#order = only;
    }
  }

  /** Whether these rows must wait for a later one to settle the order. */
  #isUndecided(rows: readonly Row[]): boolean {
    return !this.#order && rows.some((row) => row.target && row.lastmod && readDate(row.lastmod) === "ambiguous");
  }

  /** The same rows, each held back until its date can be read, if a later row can tell how. */
  async *settled(batches: AsyncIterable<Row[]>): AsyncIterable<Row[]> {
    let held: Row[] = [];
    for await (const batch of batches) {
      this.#learn(batch);
      held = held.concat(batch);
      if (held.length < UNDECIDED_ROWS && this.#isUndecided(held)) continue;
      yield held;
      held = [];
    }
    yield held;
  }

  /** A day, or a time with its zone. Null where the text is no date. */
  read(written: string, row: number): string | null {
    // Seconds or milliseconds since 1970, from 2001 on.
    const isEpoch = /^1\d{9}(?:\d{3})?$/.test(written);
    const date = readDate(isEpoch ? new Date(Number(written.padEnd(13, "0"))).toISOString() : written, this.#order);
    if (date === "ambiguous") {
      throw new CanicrawlError(
        "invalid-input",
        `Row ${row}: the date ${quote(written)} is ambiguous. Say which with --dates day-first or --dates month-first.`,
      );
    }
    return date && (date.time && date.zone ? `${date.day}T${date.time}${date.zone}` : date.day);
  }
}
