// Finds rules that do not do what they say, by asking the host for a URL that each should match.

import { memoised, uniqueBy } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { isLocalName } from "../core/site.ts";
import { clip, quote } from "../core/text.ts";
import { isSameSite, NO_ORIGIN, pathAndQuery, unescaped } from "../core/url.ts";
import {
  filled,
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
  type Host,
  type HostRule,
  isRedirectStatus,
  ownPathOf,
  type RuleProblem,
  type Trail,
  trailOf,
} from "./host.ts";

const TRIED_TARGETS = 200;
/** With fewer rules that send single URLs on, a section that has no file is taken to be missing. */
const ONWARD_RULES = 3;
const MADE_UP = ["canicrawl-a/b/c", "canicrawl-d"];

/** The paths that rules redirect or rewrite. */
const sourcesOf = memoised(
  (host: Host): Files => new Files(host.rules.flatMap(({ from, status }) => (from && status < 400 ? from : []))),
);

/** Whether a pattern's target may hold pages, as files or through further rules, though a made-up URL's has none. */
function mayLeadToPages(
  rule: HostRule,
  { answers, urls }: Trail,
  host: Host,
  files: Files,
  trailAt: (path: string) => Trail,
): boolean {
  const [{ origin }, sent] = [urls[0] as URL, unescaped(urls.at(-1)?.pathname ?? "")];
  const target = targetPatternOf(rule, origin);
  if (!target || rule.to.match(WILDCARDS)?.some((wildcard) => sent.includes(wildcard))) return false;
  if (answers.some((answer) => answer.rule && answer.rule !== rule && answer.status < 400)) return true;
  const [sources, under] = [sourcesOf(host), files].map((each) => each.allUnder(target.prefix, TRIED_FILES));
  const fits = (from: string): boolean =>
    from !== rule.from &&
    [from, withOtherSlash(from)].some((each) => /^(?!.*\/\/)\//.test(target.sourceOf(filled(each, "a")) ?? ""));
  const onward = sources?.filter(fits) ?? [];
  const takesSection = onward.length >= ONWARD_RULES || onward.some((from) => prefixOf(from) === target.prefix);
  if (takesSection || [sources, under].some((all) => all?.length === TRIED_FILES)) return true;
  // A source with its own regular expressions has one example in place of wildcards, so a file that fits must do.
  const isExample = prefixOf(rule.from ?? "") === undefined;
  for (const path of pathsToFiles(target, files))
    if (isExample || [path, withOtherSlash(path)].some((each) => trailAt(each).last.status !== 404)) return true;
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
): Omit<RuleProblem, "rule"> | undefined {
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

function bySetting(path: string, setting: HostRule, named = clip(path)): Omit<RuleProblem, "rule"> {
  return {
    cause: "shadowed-by-rule",
    about: `shadowed ${path}`,
    message: `The rule for ${named} misses the URLs of pages, since the setting on ${placeName(setting)} first changes their slash or ending.`,
    fix: "Write its path as it is after that redirect.",
  };
}

function shadowedExample(
  rule: HostRule,
  host: Host,
  files: Files,
  origin: string,
): Omit<RuleProblem, "rule"> | undefined {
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

/** For a pattern that was written with no thought of final slashes, on a site whose pages have them. */
function missedSlash(
  rule: HostRule,
  real: string,
  answer: (path: string) => Trail,
): Omit<RuleProblem, "rule"> | undefined {
  const { from = "", to } = rule.written ?? rule;
  if (!isRedirectStatus(rule.status) || from.endsWith("/") || to.endsWith("/")) return undefined;
  const path = real.replace(/\/$/, "");
  const [bare, slashed] = [answer(path), answer(`${path}/`)];
  const isMoved = bare.answers[0]?.rule === rule && bare.last.file?.endsWith("/index.html") && !bare.last.isFallback;
  if (!isMoved || slashed.answers[0]?.rule || !(slashed.last.status === 404 || slashed.last.isFallback))
    return undefined;
  return {
    cause: "misses-slash",
    message: `The rule for ${clip(from)} takes ${clip(path)} but not ${clip(`${path}/`)}, and the pages that it leads to are folders.`,
    fix: "If the old URLs ended in a slash, add the same rule with one at the end of its path and its target.",
  };
}

function problemOf(rule: HostRule, host: Host, files: Files, origin: string): Omit<RuleProblem, "rule"> | undefined {
  const { from, to, status, queriedPath, isForced } = rule;
  const path = from ?? (isForced ? undefined : queriedPath);
  const file = path && shadowingFile({ ...rule, from: path }, host, files, origin);
  if (file && from === undefined)
    return {
      cause: "not-forced-query",
      message: `The file ${clip(file.slice(1))} answers for ${clip(rule.example ?? path)} too, so the rule does not apply.`,
      fix: "Force the rule, by a ! after its status or by force = true. Keep the file, which answers without the query.",
    };
  if (file) {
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
  if (from === undefined) return shadowedExample(rule, host, files, origin) ?? missingTarget(rule, host, files, origin);
  const named = clip(rule.written?.from ?? from);
  const trailAt = (path: string): Trail => trailOf((url) => host.answer(url, files), new URL(origin + path));
  const real = realPath(rule, files, origin);
  const madeUp = prefixOf(from) === undefined ? [from] : MADE_UP.map((value) => filled(from, value));
  const trails = (real === undefined ? madeUp : [...madeUp, real]).map(trailAt);
  const own = trails.find(({ answers }) => answers.some((answer) => answer.rule === rule));
  if (!own) {
    const [{ answers, urls }] = trails as [(typeof trails)[number]];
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
        earlier.from === from
          ? "Remove one of the two, or narrow that one."
          : earlier.file === rule.file
            ? "Put the narrower rule first."
            : "Keep both rules in one file, the narrower first, or remove one.",
    };
  }
  const { isEndless, last, urls } = real === undefined ? own : trailAt(real);
  if (isEndless)
    return {
      cause: "loop",
      message: `The rule for ${named} leads to redirects with no end.`,
      fix: "Change it so that its target does not match it, or a rule that leads back.",
    };
  if (isRedirectStatus(status) && last.file === "/404.html" && last.status === 200)
    return {
      cause: "missing-target",
      message: `The rule for ${named} leads to the error page, which then answers 200.`,
      fix: "Point it at the page's successor, or remove it, so that the old URL answers 404.",
    };
  const isMissing = last.status === 404 || (real !== undefined && own.last.status === 404);
  if (status < 400 && isMissing && !mayLeadToPages(rule, own, host, files, trailAt))
    return {
      cause: "missing-target",
      message: `The rule for ${named} leads to ${clip(prefixOf(to) === undefined && status !== 200 ? pathAndQuery(urls.at(-1) as URL) : (rule.written?.to ?? to))}, which answers 404.`,
      fix: "Point it at a page that exists.",
    };
  return real === undefined ? undefined : missedSlash(rule, real, trailAt);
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

/** GitHub Pages redirects to the domain that is named, from its form with or without www too. */
function otherAddress({ domainFile }: Host, { origin, hostname, pathname }: URL): RuleProblem[] {
  const domain = domainFile?.text.trim().split(/\s/, 1).join().toLowerCase();
  if (!domainFile || !domain || origin === NO_ORIGIN || isLocalName(hostname)) return [];
  const rule = { file: domainFile.name, line: 1 };
  if (domain === hostname) {
    const message = `With ${domainFile.name}, the folder is served at the top of ${domain}, not under ${clip(pathname)}`;
    return pathname === "/"
      ? []
      : [{ cause: "not-deployed", rule, about: "base path", message, fix: "Build it with no base path." }];
  }
  return [
    {
      cause: "not-deployed",
      rule,
      about: `domain ${domain}`,
      message: `${domainFile.name} names ${quote(domain)}, not ${hostname}, and a deployment from a branch moves the site there.`,
      fix: "Correct that file or, if it is right, give its domain as the site's address.",
    },
  ];
}

/** Rules that send the bare domain to www, and www back. */
function domainLoop(host: Host, files: Files, root: URL): RuleProblem[] {
  const there = host.answer(root, files);
  const other = URL.parse(there.location ?? "");
  if (!there.rule || !other || other.origin === root.origin || !isSameSite(other, root)) return [];
  const back = host.answer(other, files);
  if (!back.rule || URL.parse(back.location ?? "")?.href !== root.href) return [];
  const message = `This rule and ${placeName(back.rule)} send requests back and forth between ${root.host} and ${other.host}.`;
  const rule = { file: there.rule.file, line: there.rule.line };
  return [
    {
      cause: "domain-loop",
      rule,
      about: "domain loop",
      message,
      fix: "Keep only the rule that leads to the address that you want.",
    },
  ];
}

/** A rule for the site's other addresses, with or without www or under http, that leads to itself. */
function variantLoops(host: Host, files: Files, root: URL): RuleProblem[] {
  const twin = root.host.startsWith("www.") ? root.host.slice("www.".length) : `www.${root.host}`;
  const variants = [`https://${twin}`, `http://${twin}`, `http://${root.host}`].filter((each) => each !== root.origin);
  const isEndless = (origin: string): Trail | undefined => {
    const url = URL.parse(origin + root.pathname);
    const trail = url && trailOf((each) => host.answer(each, files), url);
    return trail?.isEndless ? trail : undefined;
  };
  return (isEndless(root.origin) ? [] : variants)
    .flatMap((origin): RuleProblem[] => {
      const { file, line } = isEndless(origin)?.last.rule ?? {};
      const message = `The rule sends ${origin} to itself without end.`;
      return file && line
        ? [
            {
              cause: "loop",
              rule: { file, line },
              message,
              fix: "If it is meant for another host name, limit it to that one. If not, correct its target or remove it.",
            },
          ]
        : [];
    })
    .slice(0, 1);
}

function leftOutByJekyll({ names, deployedBy }: Host, files: Files): RuleProblem[] {
  const isOff = deployedBy === "workflow" || (files.has("/.nojekyll") && deployedBy !== "gh-pages");
  if (names.join() !== "github-pages" || isOff) return [];
  // Assets under such a folder are usual in builds that a workflow deploys, so they count only where none does.
  const counts = (path: string): boolean => (deployedBy ? /\.(?:html|css|m?js)$/ : /\.html$/).test(path);
  const path = files.under("/_", counts);
  if (!path || !counts(path)) return [];
  const message = `A deployment from a branch runs Jekyll, which leaves out ${clip(path)} because it starts with an underscore.`;
  const option = deployedBy === "gh-pages" ? ", and run gh-pages with --dotfiles, or it leaves that file out" : "";
  return [{ cause: "jekyll", message, fix: `Have an empty file named .nojekyll at the top of the build${option}.` }];
}

/** Tries one text file of each ending in each top folder. */
function claimedEncoding(host: Host, files: Files, { origin }: URL): RuleProblem[] {
  const texts = ["/index.html", ...files.allUnder("/", Infinity)].filter((path) =>
    /\.(?:html|xml|txt|css|m?js)$/.test(path),
  );
  const tried = uniqueBy(texts, (path) => `${/^\/[^/]*\//.exec(path)} ${path.split(".").at(-1)}`).slice(
    0,
    TRIED_TARGETS,
  );
  const problems = tried.flatMap((path): RuleProblem[] => {
    const { last } = trailOf((url) => host.answer(url, files), new URL(origin + encodedPath(path)));
    const rule = last.file === path && last.headers?.find(({ name }) => name === "content-encoding")?.rule;
    const message = `This header says that ${clip(path.slice(1))} is compressed. If the file is not, and the host sends that, no crawler can read it.`;
    const fix = "Set it only on files that are stored compressed.";
    return rule ? [{ cause: "encoding", rule: { file: rule.file, line: rule.line }, message, fix }] : [];
  });
  return uniqueBy(problems, ({ rule }) => rule && placeName(rule));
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

/** Rules that keep robots.txt or a sitemap from being served, though the build has it. */
export function hiddenFiles(paths: readonly string[], host: Host, files: Files, root: URL): RuleProblem[] {
  return paths
    .filter((path) => root.pathname === "/" && /^(?:robots\.txt|sitemap(?:[_-]index)?\.xml)$/.test(path))
    .flatMap((path): RuleProblem[] => {
      const { answers, last } = trailOf((url) => host.answer(url, files), new URL(path, root));
      const rule = host.leftOutBy?.(path) ?? answers[0]?.rule;
      const isOther = path === "robots.txt" && last.status === 200 && last.file !== `/${path}`;
      if (!rule || !(last.status >= 400 || isOther)) return [];
      const message = `The build has ${path}, but by this rule ${isOther ? `${clip(last.file?.slice(1) ?? "")} is sent in its place` : `it answers ${last.status}`}.`;
      const fix = `Keep the rule from applying to /${path}.`;
      return [{ cause: "hidden-file", rule: { file: rule.file, line: rule.line }, message, fix }];
    });
}

function withoutIndexPages({ noIndexPages: rule }: Host, files: Files): RuleProblem[] {
  const message = 'With html_handling set to "none", a URL that ends in a slash is not answered with its index.html.';
  const fix = "Remove that setting, unless every URL of the site ends in .html.";
  return rule && files.has("/index.html") ? [{ cause: "no-index-pages", rule, message, fix }] : [];
}

const NO_ERROR_PAGE: RuleProblem = {
  cause: "no-404-page",
  message: "There is no 404.html, so Cloudflare Pages answers 200 with the home page for every missing URL.",
  fix: "Add a 404.html, unless this is a single-page app whose routes need that answer.",
};

/** `limited` runs work on users' patterns under a time limit. */
export function problemsOf(host: Host, files: Files, root: URL, limited: <T>(work: () => T) => T): RuleProblem[] {
  const { origin } = root;
  if (host.candidates) {
    // A rule that only some candidates fault shows in their differing answers.
    const lists = host.candidates.map((each) => problemsOf(each, files, root, limited));
    const faulted = lists.map((problems) => new Set(problems.map(({ rule }) => rule && placeName(rule))));
    const readers = (file: string): number[] =>
      [...lists.keys()].filter((at) => host.candidates?.[at]?.files.includes(file));
    const shared = lists.flatMap((problems, at) =>
      problems.filter(
        ({ rule }) =>
          rule &&
          readers(rule.file)[0] === at &&
          readers(rule.file).every((each) => faulted[each]?.has(placeName(rule))),
      ),
    );
    return [...host.problems, ...shared];
  }
  const problems = [
    ...host.problems,
    ...otherAddress(host, root),
    ...leftOutByJekyll(host, files),
    ...withoutIndexPages(host, files),
    ...limited(() => [
      ...domainLoop(host, files, root),
      ...variantLoops(host, files, root),
      ...claimedEncoding(host, files, root),
    ]),
  ];
  const AT_ONCE = 100;
  for (let at = 0; at < host.rules.length; at += AT_ONCE)
    limited(() => {
      for (const rule of host.rules.slice(at, at + AT_ONCE)) {
        const problem = problemOf(rule, host, files, origin);
        if (problem) problems.push({ ...problem, rule: { file: rule.file, line: rule.line } });
        problems.push(...temporaryByDefault(rule), ...localTarget(rule, root));
      }
    });
  const isPages = host.names.includes("cloudflare-pages");
  const missing = isPages ? limited(() => host.answer(new URL(`/${MADE_UP[0]}`, origin), files)) : undefined;
  return missing?.isFallback && !missing.rule ? [...problems, NO_ERROR_PAGE] : problems;
}
