import { countBefore } from "../core/collections.ts";

const TRIED_FILES = 50;

/** The files of a site, by their decoded paths from its top, as in /a/index.html. */
export class Files {
  readonly #paths: Set<string>;
  #byLowerCase: Map<string, string> | undefined;
  #sorted: string[] | undefined;

  constructor(paths: Iterable<string>) {
    this.#paths = new Set(paths);
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  /** The first of `paths` that is a file. */
  first(...paths: string[]): string | undefined {
    return paths.find((path) => this.#paths.has(path));
  }

  inAnyCase(path: string): string | undefined {
    this.#byLowerCase ??= new Map([...this.#paths].map((each) => [each.toLowerCase(), each]));
    return this.first(path) ?? this.#byLowerCase.get(path.toLowerCase());
  }

  /** The first files whose paths start with `prefix`. */
  allUnder(prefix: string, most: number): string[] {
    this.#sorted ??= [...this.#paths].sort();
    const start = countBefore(this.#sorted, prefix);
    return this.#sorted.slice(start, start + most).filter((path) => path.startsWith(prefix));
  }

  /** Some file whose path starts with `prefix`. Of the first few, one that `isBetter` picks is preferred. */
  under(prefix: string, isBetter?: (path: string) => boolean): string | undefined {
    const paths = this.allUnder(prefix, isBetter ? TRIED_FILES : 1);
    return (isBetter && paths.find(isBetter)) || paths[0];
  }
}

/** A decoded path, as it stands in a URL. */
export function encodedPath(path: string): string {
  return new URL(`https://host${path.replace(/[%?#\\]/g, encodeURIComponent)}`).pathname;
}
