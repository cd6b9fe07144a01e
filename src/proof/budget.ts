import { CanicrawlError, hasCode } from "../core/errors.ts";
import { ROBOTS_LIMITS } from "../core/limits.ts";

/** Counts work rather than time, so that a job gives the same answer on every machine. One serves a whole job. */
export class Budget {
  #left: number = ROBOTS_LIMITS.proofSteps;

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw notProved();
  }
}

export const NOT_PROVED = "Not proved: the rules hold too many wildcards to search every URL.";

export function notProved(): CanicrawlError {
  return new CanicrawlError("not-proved", NOT_PROVED);
}

/** Runs a search, and tells whether it got to the end. */
export function completes(search: () => void): boolean {
  try {
    search();
    return true;
  } catch (error) {
    if (hasCode(error, "not-proved")) return false;
    throw error;
  }
}
