import { notProved } from "./budget.ts";
import { GAP, isRealPath } from "./general-paths.ts";

/** No hex digits, which could complete an escape. */
const FILLERS = ["page", ..."xzqjkwvyghimnoprstulXZQJKWVY_~-!,;@+=:()", "zq_xj~kw"];

function naturalFill(before: string, after: string | undefined): string {
  if (before.endsWith("=")) return "1";
  if (before.endsWith("?") && (after === undefined || after === "&")) return "q=1";
  return before.endsWith("/") && after !== undefined && !before.includes("?") ? "page" : "";
}

/** Turns a general path that passes `test` into a real one that does, as natural as can be. */
export function exampleOf(general: string, test: (path: string) => boolean): string {
  const natural = general.replaceAll(GAP, (_, at: number) => naturalFill(general.slice(0, at), general[at + 1]));
  if (isRealPath(natural) && test(natural)) return natural;
  for (const filler of FILLERS) {
    const path = general.replaceAll(GAP, filler);
    if (isRealPath(path) && test(path)) return path;
  }
  throw notProved();
}
