// What every static host has in common: a request and a set of files go in, and an answer comes out.

import { type HostName, placeName, type RulePlace } from "../core/hosts.ts";
import type { TextFile } from "./config.ts";
import type { Files } from "./files.ts";
import type { Route } from "./routes.ts";

export interface RuleHeader {
  /** In lower case. */
  name: string;
  value: string;
  rule: RulePlace;
}

/** Of several rules for one header, the one that keeps a page out is the one to name. */
export function keepsOut({ value }: RuleHeader): boolean {
  return /\b(?:noindex|none|canonical)\b/i.test(value);
}

export function isNoindex({ name, value }: Pick<RuleHeader, "name" | "value">): boolean {
  return name.toLowerCase() === "x-robots-tag" && /\b(?:noindex|none)\b/i.test(value);
}

export interface HostAnswer {
  status: number;
  /** The file that is sent, by its path from the top of the site. */
  file?: string;
  location?: string;
  /** The rule that redirected, rewrote or handed over the request. */
  rule?: RulePlace;
  headers?: RuleHeader[];
  /** The home page's file answers only because no other does. */
  isFallback?: true;
  /** What answers in the folder's place, such as "a function". `status` then means nothing. */
  handedTo?: string;
  /** How another host that this could be would answer differently. */
  doubt?: string;
}

/** How a host maps URLs to files, where no rule applies. */
export type Layout = (url: URL, files: Files) => HostAnswer;

/** A redirect or a rewrite, as far as `host-rule` needs to know it. */
export interface HostRule extends RulePlace {
  /** A path in which * and :name are wildcards. Undefined if the rule has conditions or another kind of pattern. */
  from: string | undefined;
  to: string;
  /** The two as the file has them, where that is another form. */
  written?: { from: string; to: string };
  status: number;
  /** No status is written, so the host's default applies. */
  hasDefaultStatus?: boolean;
  /** On Netlify, it applies even where there is a file. */
  isForced?: boolean;
  /** For a rule that needs a query, the one path that it is for. */
  queriedPath?: string;
  /** For a rule that needs only a query or a host name, one URL or path that it is for. */
  example?: string;
  /** The host name that it is limited to. */
  forHost?: string;
  /** For a rule with no `from`, all that a request must meet, in a form that is only good for comparing. */
  condition?: string;
  /** The host makes it from a setting, as for trailing slashes. */
  isBuiltIn?: boolean;
}

export interface RuleProblem {
  /** A short key, such as "dropped" or "loop". */
  cause: string;
  rule?: RulePlace;
  /** What tells it from other problems in any build, where the message names a file or a line and so cannot. */
  about?: string;
  message: string;
  fix: string;
}

export type Fault = Omit<RuleProblem, "rule">;

export interface Host {
  /** Several where the folder does not show which it is. */
  names: HostName[];
  /** The configuration files that were read. */
  files: string[];
  rules: HostRule[];
  /** The header rules, with the path that each matches. */
  headerPaths?: (RulePlace & { path: string; hasNoindex?: boolean })[];
  /** The paths that functions are written for, in which * is a wildcard. */
  functionPaths?: string[];
  /** The problems that reading the files showed. */
  problems: RuleProblem[];
  /** What may change any answer and cannot be seen in a folder, such as middleware. */
  unseen: string[];
  /** The same for a site under a base path, such as a server's file that was judged for a site at the top. */
  unseenUnderBase?: string[];
  answer: Layout;
  /** For a Worker, its routes, and whether it has no script that could serve its files under another path. */
  routing?: { routes: Route[]; isPlain: boolean };
  /** The setting by which a folder's index.html is not served at the folder's URL. */
  noIndexPages?: RulePlace;
  /** The file that sets the site's domain. */
  domainFile?: TextFile;
  /** For GitHub Pages, where the repository shows it. The command `gh-pages` pushes to a branch, without dotfiles. */
  deployedBy?: "workflow" | "branch" | "gh-pages";
  /** The rule that keeps a file from being deployed. */
  leftOutBy?(path: string): RulePlace | undefined;
  /** The folder's path on the host's site, where a setting decides that. */
  publishedAt?: { path: string; rule: RulePlace };
  /** The name of the build folder. */
  folderName?: string;
  /** The folder is a part of what is published, so the host's paths include its base path. */
  seesBase?: boolean;
  /** For such a part, the path from it to the published robots.txt, if there is one. */
  robotsAbove?: string;
  /** The hosts that this one chooses between. */
  candidates?: Host[];
}

export const NOT_FOUND: HostAnswer = { status: 404 };

export function handedTo(what: string, rule?: RulePlace): HostAnswer {
  return { status: 0, handedTo: what, rule };
}

export function isRedirectStatus(status: number): boolean {
  return status >= 300 && status < 400;
}

export function isPermanent({ status }: Pick<HostRule, "status">): boolean {
  return status === 301 || status === 308;
}

export function dropped({ file, line }: RulePlace, host: string, why: string, fix = "Correct the rule."): RuleProblem {
  return { cause: "dropped", rule: { file, line }, message: `${host} drops the rule: ${why}.`, fix };
}

/** A redirect's target, with the request's query unless it has one of its own. */
export function withQuery(target: string, { search }: URL): string {
  return target.includes("?") ? target : target.replace(/#|$/, (end) => search + end);
}

/** Marks an answer by which a pattern sends the home page for some other path. */
export function asRewrite(answer: HostAnswer, rule: RulePlace, isPattern: boolean): HostAnswer {
  const isFallback = isPattern && answer.status === 200 && answer.file === "/index.html";
  return { ...answer, rule, ...(isFallback && { isFallback }) };
}

export interface Trail {
  answers: HostAnswer[];
  urls: URL[];
  last: HostAnswer;
  isEndless: boolean;
}

const LONGEST_TRAIL = 20;

/** Every host sends a request for its site under http on to https. */
function withOwnScheme(target: string, origin: string): string {
  const plain = `${origin.replace(/^https:/, "http:")}/`;
  return target.startsWith(plain) ? origin + target.slice(plain.length - 1) : target;
}

/** A rule's target as a path, if it is on the site. */
export function ownPathOf(to: string, origin: string): string {
  const target = withOwnScheme(to, origin);
  return target.startsWith(`${origin}/`) ? target.slice(origin.length) : target;
}

/** The answers to a URL and to each of its redirects on the same origin. */
export function trailOf(answer: (url: URL) => HostAnswer, start: URL): Trail {
  const [answers, urls]: [HostAnswer[], URL[]] = [[], [start]];
  for (let url = start; ; ) {
    const last = answer(url);
    answers.push(last);
    const next = last.location === undefined ? null : URL.parse(withOwnScheme(last.location, start.origin), url);
    if (next) urls.push(next);
    if (next?.origin !== start.origin) return { answers, urls, last, isEndless: false };
    if (next.href === url.href || answers.length === LONGEST_TRAIL) return { answers, urls, last, isEndless: true };
    url = next;
  }
}

/** The faults by which old URLs do not reach their pages. Few such URLs are linked, so a crawl does not show them. */
export const BREAKING = [
  "dropped",
  "missing-target",
  "local-target",
  "loop",
  "shadowed-by-rule",
  "misses-slash",
  "doubles-slash",
  "literal-star",
  "not-encoded",
];

export function faultText({ rule, message }: RuleProblem): string {
  return rule ? `On ${placeName(rule)}: ${message}` : message;
}

/** The files of rules that Netlify and Cloudflare read, and do not serve. */
export const RULE_FILES = ["_redirects", "_headers"];

export function readsRuleFiles({ names }: Host): boolean {
  return names.some((name) => /^(?:netlify|cloudflare)/.test(name));
}
