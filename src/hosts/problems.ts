// Finds what is wrong with how a host would serve a folder, as a whole and rule by rule.

import { uniqueBy } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { isLocalName } from "../core/site.ts";
import { clip, quote } from "../core/text.ts";
import { MADE_UP_PATH, NO_ORIGIN } from "../core/url.ts";
import { domainProblems } from "./domains.ts";
import { encodedPath, type Files } from "./files.ts";
import { type Host, type RuleProblem, trailOf } from "./host.ts";
import { problemsOfRule } from "./rule-problems.ts";

const TRIED_FILES = 200;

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
  const tried = uniqueBy(texts, (path) => `${/^\/[^/]*\//.exec(path)} ${path.split(".").at(-1)}`).slice(0, TRIED_FILES);
  const problems = tried.flatMap((path): RuleProblem[] => {
    const { last } = trailOf((url) => host.answer(url, files), new URL(origin + encodedPath(path)));
    const rule = last.file === path && last.headers?.find(({ name }) => name === "content-encoding")?.rule;
    const message = `This header says that ${clip(path.slice(1))} is compressed. If the file is not, and the host sends that, no crawler can read it.`;
    const fix = "Set it only on files that are stored compressed.";
    return rule ? [{ cause: "encoding", rule: { file: rule.file, line: rule.line }, message, fix }] : [];
  });
  return uniqueBy(problems, ({ rule }) => rule && placeName(rule));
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
    ...limited(() => [...domainProblems(host, files, root), ...claimedEncoding(host, files, root)]),
  ];
  const miswritten = new Set(
    problems.flatMap(({ cause, rule }) => (cause === "literal-star" && rule ? placeName(rule) : [])),
  );
  const rules = miswritten.size > 0 ? host.rules.filter((rule) => !miswritten.has(placeName(rule))) : host.rules;
  const AT_ONCE = 100;
  for (let at = 0; at < rules.length; at += AT_ONCE)
    limited(() => {
      for (const rule of rules.slice(at, at + AT_ONCE)) problems.push(...problemsOfRule(rule, host, files, root));
    });
  const isPages = host.names.includes("cloudflare-pages");
  const missing = isPages ? limited(() => host.answer(new URL(`/${MADE_UP_PATH}`, origin), files)) : undefined;
  return missing?.isFallback && !missing.rule ? [...problems, NO_ERROR_PAGE] : problems;
}
