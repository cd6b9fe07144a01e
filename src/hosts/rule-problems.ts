// Finds rules that do not do what they say, by asking the host for a URL that each should match.

import { memoised } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { isLocalName } from "../core/site.ts";
import { clip } from "../core/text.ts";
import { pathAndQuery, unescaped } from "../core/url.ts";
import {
  filled,
  isSectionMove,
  pathsToFiles,
  prefixOf,
  realPath,
  TRIED_FILES,
  targetPatternOf,
  WILDCARDS,
  withOtherSlash,
} from "./examples.ts";
import { encodedPath, Files } from "./files.ts";
import {
  type Fault,
  type Host,
  type HostRule,
  isPermanent,
  isRedirectStatus,
  ownPathOf,
  type RuleProblem,
  type Trail,
  trailOf,
} from "./host.ts";
import { joinedSplat, leftBehind, wrongSlash } from "./slashes.ts";
import { neverWorking } from "./syntax.ts";

/** With fewer rules that send single URLs on, a section that has no file is taken to be missing. */
const ONWARD_RULES = 3;
const TRIED_BELOW = 50;
const APP_PAGES = 3;
const MADE_UP = ["canicrawl-a/b/c", "canicrawl-d"];

/** The paths that rules redirect or rewrite. */
const sourcesOf = memoised(
  (host: Host): Files => new Files(host.rules.flatMap(({ from, status }) => (from && status < 400 ? from : []))),
);

/** An app has little more than its home page and an error page. */
const hasOwnPages = memoised(
  (files: Files): boolean => files.allUnder("/", Infinity).filter((path) => path.endsWith(".html")).length > APP_PAGES,
);

/** Whether a redirect's trail ends at no page. Unless the site is an app, what a catch-all sends is none. */
function isDeadEnd({ answers, last }: Trail, files: Files): boolean {
  const isCatchAll = last.isFallback && ((last.rule as HostRule | undefined)?.from ?? "/*") === "/*";
  return last.status === 404 || (isCatchAll === true && answers.length > 1 && hasOwnPages(files));
}

/** A wildcard of the target that is still in the URL that the rule led to. */
function unfilledIn({ to }: HostRule, urls: readonly URL[]): string | undefined {
  const sent = unescaped(urls.at(-1)?.pathname ?? "");
  return to.match(WILDCARDS)?.find((wildcard) => sent.includes(wildcard));
}

/** Whether a pattern's target may hold pages, as files or through further rules, though a made-up URL's has none. */
function mayLeadToPages(
  rule: HostRule,
  { answers, urls }: Trail,
  host: Host,
  files: Files,
  trailAt: (path: string) => Trail,
): boolean {
  const target = targetPatternOf(rule, (urls[0] as URL).origin);
  if (!target || unfilledIn(rule, urls)) return false;
  if (answers.some((answer) => answer.rule && answer.rule !== rule && answer.status < 400 && !answer.isFallback))
    return true;
  const sources = sourcesOf(host).allUnder(target.prefix, TRIED_FILES);
  if (sources.length === TRIED_FILES || files.allUnder(target.prefix, TRIED_FILES).length === TRIED_FILES) return true;
  const fits = (from: string): boolean =>
    from !== rule.from &&
    from.includes(target.word) &&
    [from, withOtherSlash(from)].some((each) => /^(?!.*\/\/)\//.test(target.sourceOf(filled(each, "a")) ?? ""));
  let onward = 0;
  if (sources.some((from) => fits(from) && (++onward === ONWARD_RULES || prefixOf(from) === target.prefix)))
    return true;
  // A source with its own regular expressions has one example in place of wildcards, so a file that fits must do.
  const isExample = prefixOf(rule.from ?? "") === undefined;
  for (const path of pathsToFiles(target, files))
    if (
      isExample ||
      [path, withOtherSlash(path)]
        .map(trailAt)
        .some((trail) => !trail.answers[0]?.isFallback && !isDeadEnd(trail, files))
    )
      return true;
  return false;
}

function shadowingFile(
  rule: HostRule & { from: string },
  host: Host,
  files: Files,
  origin: string,
): string | undefined {
  const { from, to, status } = rule;
  const prefix = prefixOf(from);
  // A catch-all, a pattern that rewrites, and one that leads into its own section are meant for what has no file.
  if (prefix !== undefined && (prefix === "/" || !isRedirectStatus(status) || to.startsWith(prefix))) return undefined;
  const under = prefix === undefined ? undefined : from.endsWith("/*") && files.under(unescaped(prefix));
  const path = prefix === undefined ? from : under && /\.html?$/.test(under) && encodedPath(under);
  const url = path ? URL.parse(origin + path) : null;
  const trail = url && trailOf((each) => host.answer(each, files), url);
  if (!trail || trail.answers.some((answer) => answer.rule) || trail.last.isFallback) return undefined;
  const intended = URL.parse(to, origin);
  // A rule that takes .html off a URL has the same file as its target, but is still meant to redirect.
  const isStillAnswered = isRedirectStatus(status) && trail.answers.length === 1 && /\.html?$/.test(from);
  const isAsMeant =
    intended && !isStillAnswered && trailOf((each) => host.answer(each, files), intended).last.file === trail.last.file;
  return isAsMeant ? undefined : trail.last.file;
}

/** For a rule that no URL can be made for, as one with a condition. A pattern's target is tried by its fixed start. */
function missingTarget(
  { to, status, isBuiltIn }: HostRule,
  host: Host,
  files: Files,
  origin: string,
): Fault | undefined {
  const path = ownPathOf(to, origin);
  const prefix = prefixOf(path);
  const mayHavePages = prefix !== undefined && (files.under(unescaped(prefix)) || sourcesOf(host).under(prefix));
  const isTried = isRedirectStatus(status) && !isBuiltIn && /^\/(?!\/)/.test(path) && !mayHavePages;
  const url = URL.parse(origin + filled(path, "example"));
  const trail = isTried && url ? trailOf((each) => host.answer(each, files), url) : undefined;
  const message = `The rule leads to ${clip(to)}, which answers 404.`;
  return trail?.last.status === 404
    ? { cause: "missing-target", message, fix: "Point it at a page that exists." }
    : undefined;
}

function bySetting(path: string, setting: HostRule, named = clip(path)): Fault {
  return {
    cause: "shadowed-by-rule",
    about: `shadowed ${path}`,
    message: `The rule for ${named} misses the URLs of pages, since the setting on ${placeName(setting)} first changes their slash or ending.`,
    fix: "Write its path as it is after that redirect.",
  };
}

function shadowedExample(rule: HostRule, host: Host, files: Files, origin: string): Fault | undefined {
  const url = rule.example === undefined ? null : URL.parse(rule.example, origin);
  const met = (url ? trailOf((each) => host.answer(each, files), url).answers : []).map(
    (answer) => answer.rule as HostRule | undefined,
  );
  const [earlier] = met;
  if (earlier?.to === undefined || met.some((each) => each?.to === rule.to)) return undefined;
  if (earlier.isBuiltIn) return bySetting(rule.example ?? "", earlier);
  return {
    cause: "shadowed-by-rule",
    about: `shadowed ${rule.example}`,
    message: `The rule for ${clip(rule.example ?? "")} is never reached, since ${placeName(earlier)} takes the request first.`,
    fix: "Put the narrower rule first.",
  };
}

function fixForTarget(unfilled: string | undefined, { names }: Host): string {
  if (!unfilled) return "Point it at a page that exists.";
  const syntax = names.includes("vercel")
    ? "Use $1 for the first group, or a name that the source has."
    : "Use :splat for a *, and give a placeholder a whole segment and the same name on both sides.";
  return `This host does not fill in ${clip(unfilled)}. ${syntax}`;
}

function byFile(rule: HostRule, host: Host, files: Files, origin: string): Fault | undefined {
  const { from, to, queriedPath, isForced } = rule;
  const path = from ?? (isForced ? undefined : queriedPath);
  const file = path && shadowingFile({ ...rule, from: path }, host, files, origin);
  if (!file) return undefined;
  if (from === undefined)
    return {
      cause: "not-forced-query",
      message: `The file ${clip(file.slice(1))} answers for ${clip(rule.example ?? path)} too, so the rule does not apply.`,
      fix: "Force the rule, by a ! after its status or by force = true. Keep the file, which answers without the query.",
    };
  const isTarget =
    file.endsWith("/index.html") && path.endsWith("/index.html") && to.replace(/\/?$/, "/index.html").endsWith(file);
  return {
    cause: isTarget ? "shadowed-by-target" : "shadowed-by-file",
    message: `The file ${clip(file.slice(1))} answers for ${clip(path)}, so the rule does not apply there.`,
    fix: isTarget
      ? "Keep the file, which the target needs too. Remove the rule, or on Netlify force the rule."
      : `If the page has moved, remove the file${host.names.includes("netlify") ? " or force the rule" : ""}. If not, remove the rule.`,
  };
}

/** For a rule that its own URL did not come to. The trail is that URL's. */
function notReached(rule: HostRule, from: string, { answers, urls }: Trail, origin: string): Fault | undefined {
  const { to, status } = rule;
  const named = clip(rule.written?.from ?? from);
  const earlier = answers[0]?.rule as HostRule | undefined;
  const intended = URL.parse(filled(to, MADE_UP[0] ?? ""), origin)?.href;
  // One placeholder's name may stand for another segment in each rule.
  const isAsMeant =
    urls.slice(1).some(({ href }) => href === intended) ||
    (earlier?.to === to && (prefixOf(to) === undefined || !isRedirectStatus(status)));
  if (!earlier && /[^!-~]/.test(from))
    return {
      cause: "not-encoded",
      message: `The rule for ${named} matches no request, since those have its spaces and accents percent-encoded.`,
      fix: `Write it as ${clip(encodeURI(from))}`,
    };
  // A password or a function has no target, and is no rule to put in another order.
  if (earlier?.to === undefined || isAsMeant) return undefined;
  if (earlier.isBuiltIn) return bySetting(from, earlier, named);
  return {
    cause: "shadowed-by-rule",
    about: `shadowed ${from}`,
    message: `The rule for ${named} is never reached, since ${placeName(earlier)} takes the request first.`,
    fix:
      earlier.from === from || earlier.from === withOtherSlash(from)
        ? "Remove one of the two, or narrow that one."
        : earlier.file === rule.file
          ? "Put the narrower rule first."
          : "Keep both rules in one file, the narrower first, or remove one.",
  };
}

/** What goes wrong when the rule's own URLs are asked for. */
function byRequest(rule: HostRule, host: Host, files: Files, origin: string): Fault | undefined {
  const { from, to, status } = rule;
  if (from === undefined) return shadowedExample(rule, host, files, origin) ?? missingTarget(rule, host, files, origin);
  const joined = joinedSplat(rule, host, files);
  if (joined) return joined;
  const named = clip(rule.written?.from ?? from);
  const trailAt = (path: string): Trail => trailOf((url) => host.answer(url, files), new URL(origin + path));
  const real = realPath(rule, files, origin);
  const madeUp = prefixOf(from) === undefined ? [from] : MADE_UP.map((value) => filled(from, value));
  const trails = (real === undefined ? madeUp : [...madeUp, real]).map(trailAt);
  const own = trails.find(({ answers }) => answers.some((answer) => answer.rule === rule));
  if (!own) return notReached(rule, from, trails[0] as Trail, origin);
  const tried = real === undefined ? own : (trails.at(-1) as Trail);
  const { isEndless, last, urls } = tried;
  if (isEndless)
    return {
      cause: "loop",
      message: `The rule for ${named} leads to redirects with no end.`,
      fix: "Change it so that its target does not match it, or a rule that leads back.",
    };
  // An app may use that file as its fallback.
  if ((isRedirectStatus(status) || from !== "/*") && last.file === "/404.html" && last.status === 200)
    return {
      cause: "missing-target",
      message: `The rule for ${named} leads to the error page, which then answers 200.`,
      fix: "Point it at the page's successor, or remove it, so that the old URL answers 404.",
    };
  const isMissing = isDeadEnd(tried, files) || isDeadEnd(own, files);
  if (status < 400 && isMissing && !mayLeadToPages(rule, own, host, files, trailAt))
    return {
      cause: "missing-target",
      message: `The rule for ${named} leads to ${clip(prefixOf(to) === undefined && status !== 200 ? pathAndQuery(urls.at(-1) as URL) : (rule.written?.to ?? to))}, which ${own.last.isFallback ? "gets the home page in place of its own" : "answers 404"}.`,
      fix: fixForTarget(unfilledIn(rule, own.urls), host),
    };
  if (prefixOf(from) === undefined) return leftBehind(rule, from, own, trailAt);
  return real === undefined ? undefined : wrongSlash(rule, real, trailAt);
}

function temporaryByDefault({ file, line, from, status, hasDefaultStatus }: HostRule): RuleProblem[] {
  if (!hasDefaultStatus || status !== 302) return [];
  const message = `The rule for ${clip(from ?? "")} has no status, so this host sends a temporary 302, and Google keeps the old URL.`;
  return [
    {
      cause: "temporary",
      rule: { file, line },
      message,
      fix: "If the page has moved for good, add 301. If not, add 302.",
    },
  ];
}

function localTarget({ file, line, to }: HostRule, { hostname }: URL): RuleProblem[] {
  const target = to.startsWith("http") ? URL.parse(to) : null;
  if (!target || !isLocalName(target.hostname) || isLocalName(hostname)) return [];
  const message = `The rule leads to ${clip(to)}, a local address, which no crawler can reach.`;
  return [
    {
      cause: "local-target",
      rule: { file, line },
      message,
      fix: "Write the target as a path, or with its public address.",
    },
  ];
}

function sectionToOnePage(rule: HostRule, files: Files): Fault | undefined {
  const { from = "", to, written } = rule;
  const prefix = prefixOf(from);
  if (!isPermanent(rule) || !prefix || prefixOf(to) !== undefined) return undefined;
  const below = /^\/./.test(to) ? files.allUnder(unescaped(to).replace(/\/?$/, "/"), TRIED_BELOW) : [];
  if (!isSectionMove(prefix, below.filter((file) => file.endsWith(".html")).length > 2)) return undefined;
  return {
    cause: "to-one-page",
    message: `The rule for ${clip(written?.from ?? from)} sends every page of that section to ${clip(to)}, and Google takes those for soft 404s.`,
    fix: "Where the pages have moved, put the wildcard's value in the target, or give each a rule before this one.",
  };
}

export function problemsOfRule(rule: HostRule, host: Host, files: Files, root: URL): RuleProblem[] {
  const miswritten = neverWorking(rule);
  if (miswritten) return [miswritten];
  const problem =
    byFile(rule, host, files, root.origin) ??
    byRequest(rule, host, files, root.origin) ??
    sectionToOnePage(rule, files);
  const placed = problem ? [{ ...problem, rule: { file: rule.file, line: rule.line } }] : [];
  return [...placed, ...temporaryByDefault(rule), ...localTarget(rule, root)];
}
