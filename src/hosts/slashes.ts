// Finds rules that miss their pages by a slash.

import { clip } from "../core/text.ts";
import { unescaped } from "../core/url.ts";
import { withOtherSlash } from "./examples.ts";
import type { Files } from "./files.ts";
import { type Fault, type Host, type HostRule, isPermanent, isRedirectStatus, type Trail } from "./host.ts";

/** For a pattern that takes no final slash or adds a second, on a site whose pages have them. */
export function wrongSlash(rule: HostRule, real: string, answer: (path: string) => Trail): Fault | undefined {
  const { from = "" } = rule.written ?? rule;
  if (!isRedirectStatus(rule.status) || /\/$|\.\w+$/.test(from)) return undefined;
  const path = real.replace(/\/$/, "");
  const [bare, slashed] = [answer(path), answer(`${path}/`)];
  if (slashed.answers.some((each) => each.rule === rule && /[^:]\/\/$/.test(each.location ?? "")))
    return {
      cause: "doubles-slash",
      message: `The rule for ${clip(from)} sends ${clip(`${path}/`)} to a URL that ends in two slashes.`,
      fix: "Take the slash off the end of its target, since the wildcard has the old URL's own.",
    };
  const isMoved = bare.answers[0]?.rule === rule && bare.last.file?.endsWith("/index.html") && !bare.last.isFallback;
  if (!isMoved || slashed.answers[0]?.rule || !(slashed.last.status === 404 || slashed.last.isFallback))
    return undefined;
  return {
    cause: "misses-slash",
    message: `The rule for ${clip(from)} takes ${clip(path)} but not ${clip(`${path}/`)}, and the pages that it leads to are folders.`,
    fix: "If the old URLs ended in a slash, add a second rule whose path and target both end in one.",
  };
}

/** A rule for /a that leaves the page at /a/ where it is, or the reverse. One that leads into that section is for its bare name. */
export function leftBehind(
  rule: HostRule,
  from: string,
  own: Trail,
  trailAt: (path: string) => Trail,
): Fault | undefined {
  if (
    !isPermanent(rule) ||
    rule.isBuiltIn ||
    from === "/" ||
    own.urls.at(-1)?.pathname.startsWith(from.replace(/\/?$/, "/"))
  )
    return undefined;
  const other = withOtherSlash(from);
  const { answers, last } = trailAt(other);
  if (answers.length > 1 || last.rule || last.status !== 200 || last.isFallback || last.file === own.last.file)
    return undefined;
  return {
    cause: "misses-slash",
    message: `The rule takes ${clip(from)}, but the page is still served at ${clip(other)}`,
    fix: "If the page has moved, add a rule for that form too.",
  };
}

/** Netlify leaves the slash out of a * that is joined to a name, and Vercel's :name* then takes none. */
export function joinedSplat({ from = "", to, written }: HostRule, { names }: Host, files: Files): Fault | undefined {
  const [, folder] = /^(\/.*[a-z\d]):\w+\*?$/i.exec(written?.to ?? to) ?? [];
  const isJoined = names.includes("vercel")
    ? /\w:\w+\*$/.test(written?.from ?? "")
    : names.includes("netlify") && /[a-z\d]\*$/i.test(from);
  if (!isJoined || !folder || !files.under(`${unescaped(folder)}/`)) return undefined;
  return {
    cause: "misses-slash",
    message: `The rule for ${clip(written?.from ?? from)} does not lead to the pages below ${clip(folder)}/, since no slash stands before its wildcard.`,
    fix: "Put a slash before the wildcard, in the path and in the target.",
  };
}
