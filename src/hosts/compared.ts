// What a comparison needs to know of a folder's rules, since links lead to few of the URLs that they are for.

import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import type { RulePlace } from "../core/hosts.ts";
import { HOST_LIMITS } from "../core/limits.ts";
import { isFilePath, MADE_UP_PATH } from "../core/url.ts";
import { fingerprint } from "../sitemap/seen.ts";
import { withOtherSlash } from "./examples.ts";
import { encodedPath } from "./files.ts";
import { type Host, type HostAnswer, type HostRule, isPermanent, isRedirectStatus, type Trail } from "./host.ts";

/** `from` is absent for a rule with a condition, and `to` in some early snapshots. */
export interface RuleSummary extends Pick<HostRule, "status" | "isForced" | "condition"> {
  from?: string;
  to?: string;
}

export interface ComparedRules {
  /** A path for each of the first rules that redirect, the permanent ones first. */
  redirected?: string[];
  /** For each of those rules' paths, its other forms that a rule or a file takes too: with the other slash, or a section's own URL. */
  otherForms?: Record<string, string[]>;
  /** A fingerprint of each of those rules, and then of the rest. */
  redirectKeys?: number[];
  /** The first rules with a pattern or a condition, and the first others. */
  rules?: RuleSummary[];
  /** The paths that functions answer for, other than an API's. */
  functions?: string[];
  /** The first header rules that send a noindex. */
  noindexed?: (RulePlace & { path: string })[];
  /** Images, videos and PDFs of the build that a rule keeps from being served, one of each kind in each folder. */
  hiddenMedia?: (RulePlace & { path: string })[];
}

/** A folder on its host. */
export interface Deployed {
  /** Its files, relative to it. */
  paths: readonly string[];
  /** The base path that the rules are written without, and the one that they are written with. One at least is empty. */
  hidden: string;
  shown: string;
  trailAt(path: string): Trail | undefined;
  examplePath(rule: HostRule): string;
}

/** The files that search shows, other than pages. */
export const MEDIA = /\.(?:png|jpe?g|gif|webp|avif|mp4|webm|pdf)$/i;

function firstOf<T>(items: readonly T[]): T[] {
  return items.slice(0, HOST_LIMITS.comparedRedirects);
}

function summariesOf(rules: readonly HostRule[]): RuleSummary[] {
  const written = rules
    .filter(({ isBuiltIn }) => !isBuiltIn)
    .map(({ from, to, status, isForced, condition }) => ({
      from: from?.startsWith("/") ? from : undefined,
      to,
      status,
      isForced,
      // A snapshot keeps this, and a condition may test for a secret.
      condition: condition && String(fingerprint(condition)),
    }));
  const byKind = groupBy(written, ({ from, status }) => status === 200 || !from || /[*(:]/.test(from));
  return [...byKind.values()].flatMap(firstOf);
}

function isTaken({ file, isFallback, location, rule }: HostAnswer): boolean {
  return Boolean(location ? rule && !(rule as HostRule).isBuiltIn : file && !isFallback);
}

/** `example` is a path that `from` stands for. Undefined if the rule does not work in either form. */
function otherFormsOf(from: string, example: string, { trailAt }: Deployed): string[] | undefined {
  const works = (path: string): boolean | undefined =>
    trailAt(path)?.answers.some((answer) => answer.status < 400 && isTaken(answer));
  if (from === "/" || isFilePath(example) || /\.html?$/.test(example)) return undefined;
  const taken = [example, withOtherSlash(example)].filter(works);
  const section = /^(\/[^*:]+)\/\*$/.exec(from)?.[1];
  if (taken.length === 0) return undefined;
  return [...(taken.length > 1 ? [withOtherSlash(from)] : []), ...(section && works(section) ? [section] : [])];
}

function hiddenMediaIn({ paths, shown, trailAt }: Deployed): ComparedRules["hiddenMedia"] {
  const media = paths.filter((path) => MEDIA.test(path)).sort();
  return firstOf(uniqueBy(media, (path) => path.replace(/[^/]*(?=\.\w+$)/, ""))).flatMap((path) => {
    const { answers = [], last } = trailAt(encodedPath(`${shown}/${path}`)) ?? {};
    const rule = answers.find((answer) => answer.rule)?.rule;
    return rule && last && (last.status >= 400 || last.file?.endsWith(".html"))
      ? { path, file: rule.file, line: rule.line }
      : [];
  });
}

export function comparedRules({ rules, functionPaths = [], headerPaths = [] }: Host, site: Deployed): ComparedRules {
  const isForGood = (rule: HostRule): number => Number(rule.hasDefaultStatus || isPermanent(rule));
  const redirects = rules
    .filter(({ from, example, status }) => (from ?? example)?.startsWith("/") && isRedirectStatus(status))
    .toSorted((a, b) => isForGood(b) - isForGood(a));
  const moved = firstOf(redirects).map((rule) => ({ from: rule.from, path: rule.example ?? site.examplePath(rule) }));
  const isForPages = (path: string): boolean =>
    !/^\/api\b/.test(path) &&
    site.trailAt(path.replace(/^\/?/, "/").replaceAll("*", MADE_UP_PATH))?.answers[0]?.handedTo !== undefined;
  return {
    redirected: unique(moved.map(({ path }) => site.hidden + path)),
    otherForms: Object.fromEntries(
      moved.flatMap(({ from, path }) => {
        const forms = from && otherFormsOf(from, path, site);
        return forms ? [[from, forms]] : [];
      }),
    ),
    redirectKeys: redirects.map((rule) => fingerprint(`${rule.from ?? rule.example} ${rule.to} ${isPermanent(rule)}`)),
    rules: summariesOf(rules),
    functions: unique(functionPaths).filter(isForPages),
    noindexed: firstOf(
      headerPaths.flatMap(({ path, file, line, hasNoindex }) => (hasNoindex ? { path, file, line } : [])),
    ),
    hiddenMedia: hiddenMediaIn(site),
  };
}
