// Which URL is next. With more than can be checked, each part of the site gets its turn.

import { ensure } from "../core/collections.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { sectionOf } from "../core/url.ts";

const FILE = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,5}$/i;
const DATE_AT_END = /\b\d{4}[-/]\d\d?(?:[-/]\d\d?)?\/?$/;

/** The same for all the URLs of one calendar, or of one page's filters; null for a URL that looks like neither. */
function endlessKind(url: string): string | null {
  const query = url.indexOf("?");
  if (query >= 0) return `${url.slice(0, query).replace(/\d+/g, "0")}?`;
  return DATE_AT_END.test(url) ? url.replace(/\d+/g, "0") : null;
}

class Queue {
  readonly #items: number[] = [];
  #taken = 0;

  get isEmpty(): boolean {
    return this.#taken === this.#items.length;
  }

  push(item: number): void {
    this.#items.push(item);
  }

  shift(): number | undefined {
    return this.isEmpty ? undefined : this.#items[this.#taken++];
  }
}

export class Frontier {
  readonly #urgent = new Queue();
  readonly #listed = new Queue();
  readonly #groups = new Map<string, Queue>();
  /** The groups that have URLs waiting, the next first. */
  readonly #turns = new Set<Queue>();
  readonly #bred = new Map<string, number>();
  readonly #mostBred: number;
  #isListedTurn = false;

  constructor(budget: number) {
    this.#mostBred = Math.max(CRAWL_LIMITS.endlessPages, budget * CRAWL_LIMITS.endlessShare);
  }

  addUrgent(id: number): void {
    this.#urgent.push(id);
  }

  addListed(id: number): void {
    this.#listed.push(id);
  }

  /** False for one more URL that a calendar or a filter has bred from its own kind. */
  addLinked(id: number, url: string, from: string): boolean {
    const kind = endlessKind(url);
    if (kind !== null && kind === endlessKind(from)) {
      const bred = this.#bred.get(kind) ?? 0;
      if (bred >= this.#mostBred) return false;
      this.#bred.set(kind, bred + 1);
    }
    const group = ensure(this.#groups, kind !== null || FILE.test(url) ? "lesser" : sectionOf(url), () => new Queue());
    group.push(id);
    this.#turns.add(group);
    return true;
  }

  #nextLinked(): number | undefined {
    const [group] = this.#turns;
    if (!group) return undefined;
    const id = group.shift();
    this.#turns.delete(group);
    if (!group.isEmpty) this.#turns.add(group);
    return id;
  }

  /** An id can come more than once. */
  next(): number | undefined {
    this.#isListedTurn = !this.#isListedTurn;
    return (
      this.#urgent.shift() ??
      (this.#isListedTurn ? (this.#listed.shift() ?? this.#nextLinked()) : (this.#nextLinked() ?? this.#listed.shift()))
    );
  }
}
