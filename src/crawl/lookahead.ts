// Pages are judged in the order in which they were chosen, so that the same facts always give the same crawl. To keep
// the connections busy behind a slow page, later ones are fetched ahead and held until their turn.

export interface Slot<T> {
  id: number;
  /** Undefined once `close` has kept it from starting. */
  pending?: Promise<T>;
  ready?: T;
}

interface Queued<T> extends Slot<T> {
  start(): Promise<T>;
  weight: number;
}

export interface LookaheadLimits<T> {
  /** Tasks under way at once. */
  running: number;
  /** No task starts while the results that wait for their turn weigh this much. */
  weight: number;
  weightOf(result: T): number;
}

export class Lookahead<T> {
  readonly #limits: LookaheadLimits<T>;
  readonly #queue: Queued<T>[] = [];
  /** The tasks at the end of the queue that have not started. */
  #waiting: Queued<T>[] = [];
  #running = 0;
  #weight = 0;

  constructor(limits: LookaheadLimits<T>) {
    this.#limits = limits;
  }

  get size(): number {
    return this.#queue.length;
  }

  add(id: number, start: () => Promise<T>): void {
    const queued = { id, start, weight: 0 };
    this.#queue.push(queued);
    this.#waiting.push(queued);
    this.#startMore();
  }

  /** Removes the earliest task. It has always started, since tasks start in order and only later ones add weight. */
  shift(): Slot<T> | undefined {
    const first = this.#queue.shift();
    this.#weight -= first?.weight ?? 0;
    this.#startMore();
    return first;
  }

  /** Stops starting tasks, and returns the ids that are still queued. */
  close(): number[] {
    this.#waiting = [];
    return this.#queue.map(({ id }) => id);
  }

  #startMore(): void {
    while (this.#running < this.#limits.running && this.#weight < this.#limits.weight) {
      const next = this.#waiting.shift();
      if (!next) return;
      this.#running++;
      next.pending = next.start().then((result) => {
        next.ready = result;
        if (this.#queue.includes(next)) next.weight = this.#limits.weightOf(result);
        this.#weight += next.weight;
        this.#running--;
        this.#startMore();
        return result;
      });
      // Awaited later, in order. This only prevents an unhandled rejection.
      next.pending.catch(() => {});
    }
  }
}
