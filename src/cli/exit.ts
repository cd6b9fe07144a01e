import { notice } from "./output.ts";
/** Nothing found; a finding; the job could not be done. */
export const EXIT = { clean: 0, found: 1, failed: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitFor(found: boolean): ExitCode {
  return found ? EXIT.found : EXIT.clean;
}

/** For a run that printed its results but could not finish: one line names the cause. */
export function failWith(cause: string): ExitCode {
  notice(`canicrawl: ${cause}`);
  return EXIT.failed;
}

/** URLs that one robots.txt does not cover keep a run from being clean, unless the user chose the origin. */
export function exitWithCoverage(found: boolean, originUnclear: boolean): ExitCode {
  if (found || !originUnclear) return exitFor(found);
  return failWith(
    "Some URLs are on another origin than this robots.txt covers, and were not judged. Name the origin with --origin.",
  );
}
