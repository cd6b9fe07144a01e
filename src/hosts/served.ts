// A host with a folder deployed on it, at some address.

import { unique } from "../core/collections.ts";
import { HOST_TITLES, type HostName, type RulePlace } from "../core/hosts.ts";
import { clip, list } from "../core/text.ts";
import { unescaped } from "../core/url.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import { type ComparedRules, comparedRules, type Deployed } from "./compared.ts";
import { examplePath } from "./examples.ts";
import { Files } from "./files.ts";
import {
  type Host,
  type HostAnswer,
  handedTo,
  isRedirectStatus,
  NOT_FOUND,
  RULE_FILES,
  type RuleProblem,
  readsRuleFiles,
  trailOf,
} from "./host.ts";
import { withLinks } from "./links.ts";
import { PLAIN_HOST } from "./plain.ts";
import { hiddenFiles, problemsOf } from "./problems.ts";
import { covers, type Route, routesFor } from "./routes.ts";

export interface HostChoice {
  /** By the user. */
  named?: HostName;
  /** On the other side of a comparison. */
  seen?: HostName;
}

export interface FoundHost {
  host: Host;
  foundBy: "option" | "configuration" | "other-side";
  /** The other side of a comparison is on another host. */
  isMove?: boolean;
  /** The symbolic links that lead out of the folder. */
  links?: readonly string[];
  /** Runs work on users' patterns, and throws if it takes too long. */
  limited<T>(work: () => T): T;
}

/** What a result says of a folder's host. */
export interface HostSummary extends Pick<Host, "files" | "unseen">, Pick<FoundHost, "foundBy"> {
  /** Null where it could be any of `candidates`. */
  name: HostName | null;
  candidates: HostName[];
  /** Why the folder may not be what its host will serve at this address. */
  notDeployed?: string;
}

/** What a crawl needs to know of a folder's host. A snapshot keeps it. */
export interface HostReport extends HostSummary, ComparedRules {
  problems: RuleProblem[];
  /** The files that rules serve under other URLs, and that need no link of their own. */
  rewritten: string[];
  /** The rules that answer for robots.txt and for sitemap.xml. */
  robotsRule?: RulePlace;
  sitemapRule?: RulePlace;
  /** The file that is sent as robots.txt, unless it is a page. */
  robotsFile?: string;
}

/** Only a proxy puts their sites under a path. */
const SERVE_AT_TOP: HostName[] = ["netlify", "cloudflare-pages", "vercel"];

export class ServedFolder {
  readonly #root: URL;
  readonly #found: FoundHost | undefined;
  readonly #files: Files;
  /** With those that are not deployed, if there are any. */
  readonly #allFiles: Files | undefined;
  /** The base path that the host does not see. Empty if there is none, or if its rules are written with it. */
  readonly #hidden: string;
  readonly #shown: string;
  readonly #paths: readonly string[];
  /** A Worker's routes for this host name. */
  readonly #routes: Route[];
  /** The site is under a base path, where a Worker with no script looks for files that are at the top of the folder. */
  readonly #lacksBase: boolean;

  /** `paths` are relative to the folder, whose top has the address `root`. */
  constructor(paths: readonly string[], root: URL, found?: FoundHost) {
    const base = root.pathname.slice(0, -1);
    const host = found?.host ?? PLAIN_HOST;
    const written = [...host.rules.map(({ from }) => from), ...(host.headerPaths ?? []).map(({ path }) => path)];
    const seesBase = host.seesBase || written.some((path) => path?.startsWith(`${base}/`));
    this.#routes = routesFor(host.routing?.routes ?? [], root);
    this.#lacksBase = base !== "" && !host.seesBase && this.#routes.length > 0 && host.routing?.isPlain === true;
    const stripsBase = host.rules.some(
      ({ from, to, status }) => status === 200 && from === `${base}/*` && /^\/(?::splat|\$1)$/.test(to),
    );
    [this.#hidden, this.#shown] =
      this.#lacksBase || stripsBase ? ["", ""] : seesBase ? ["", unescaped(base)] : [base, ""];
    this.#paths = paths;
    const isConfiguration = (path: string): boolean => RULE_FILES.includes(path) && readsRuleFiles(host);
    const deployed = paths.filter((path) => !isConfiguration(path) && !host.leftOutBy?.(path));
    this.#files = this.#filesOf(deployed);
    this.#allFiles = host.leftOutBy ? this.#filesOf(paths) : undefined;
    this.#root = root;
    const links = found?.links?.map((path) => `${this.#shown}/${path}`);
    this.#found = found && links?.length ? { ...found, host: withLinks(host, links) } : found;
  }

  #filesOf(paths: readonly string[]): Files {
    // Rules and the missing page name these two from the top, whatever the base path.
    const atTop = paths.filter((path) => path === "index.html" || path === "404.html").map((path) => `/${path}`);
    return new Files([...paths.map((path) => `${this.#shown}/${path}`), ...atTop]);
  }

  #inFolder(file: string): string {
    return file.slice(file.startsWith(`${this.#shown}/`) ? this.#shown.length + 1 : 1);
  }

  /** Undefined for a URL outside the folder. `file` is relative to the folder. */
  answer(url: URL): HostAnswer | undefined {
    const [{ origin, pathname, search }, root] = [url, this.#root];
    if (origin !== root.origin) return undefined;
    if (`${pathname}/` === root.pathname) return { status: 301, location: root.pathname + search };
    const above = this.#found?.host.robotsAbove;
    // Above the base path, robots.txt counts as missing unless it is in the folder that is published.
    if (!pathname.startsWith(root.pathname))
      return pathname === ROBOTS_PATH ? (above ? { status: 200, file: above } : NOT_FOUND) : undefined;
    const [route] = this.#routes;
    const place = route && { file: route.file, line: route.line };
    if (route && !this.#routes.some((each) => covers(each, pathname + search)))
      return handedTo("the zone's own server", place);
    const inner = new URL(origin + pathname.slice(this.#hidden.length) + search);
    const { host, limited } = this.#found ?? {};
    const answerFrom = (files: Files): HostAnswer =>
      host && limited ? limited(() => host.answer(inner, files)) : PLAIN_HOST.answer(inner, files);
    const answer = answerFrom(this.#files);
    const { file, location, rule } = answer;
    const undeployed = this.#allFiles && answerFrom(this.#allFiles).file;
    const isUnderBase = !location?.startsWith("/") || (rule && location.startsWith(root.pathname));
    return {
      ...answer,
      isFallback: [root.pathname, `${root.pathname}index.html`].includes(pathname) ? undefined : answer.isFallback,
      file: file && this.#inFolder(file),
      rule: rule ?? (undeployed ? host?.leftOutBy?.(this.#inFolder(undeployed)) : this.#lacksBase ? place : undefined),
      location: isUnderBase ? location : this.#hidden + location,
    };
  }

  /** Where rules are written with the base path, a header rule for this folder's files that lacks it does nothing. */
  #withoutBase({ headerPaths = [] }: Host): RuleProblem[] {
    const base = this.#shown;
    const isMeantHere = ({ path }: { path: string }): boolean =>
      !path.startsWith(`${base}/`) &&
      /^\/[^*:]/.test(path) &&
      this.#files.under(base + path.replace(/[*:].*/s, "")) !== undefined;
    const { path, file, line } = (base && headerPaths.find(isMeantHere)) || {};
    if (!path || !file || !line) return [];
    const message = `The header rule for ${clip(path)} lacks the base path ${base}/, so it does nothing where the other rules apply.`;
    return [
      {
        cause: "dropped",
        rule: { file, line },
        message,
        fix: "Write all the rules with the base path, or all without it.",
      },
    ];
  }

  /** Workers has routes for this. In a move between hosts, whatever served the base path before is in doubt. */
  #ofProxy({ host: { names, publishedAt, folderName, routing }, foundBy, isMove }: FoundHost): RuleProblem[] {
    const base = this.#hidden || this.#shown;
    const [name, other] = names;
    if (!base || routing || !name || other || !SERVE_AT_TOP.includes(name)) return [];
    // With no setting to go by, a folder that is named as the path may lie in the one that is published.
    const mayLieThere = foundBy === "other-side" || unescaped(base).endsWith(`/${folderName}`);
    if (publishedAt ? publishedAt.path !== "/" : mayLieThere) return [];
    const rule = publishedAt?.rule;
    return [
      {
        cause: isMove ? "not-deployed" : "base-path",
        rule,
        message: `${rule?.file ?? HOST_TITLES[name]} publishes the build at the top of its site, so it is under ${clip(base)}/ only if a proxy puts it there.`,
        fix: "If none does, build it with no base path, or into a folder of that name inside the published one.",
      },
    ];
  }

  /** A rewrite may serve a part of what is published at the site's own path. */
  #ofSubfolder({ publishedAt, rules }: Host): RuleProblem[] {
    const own = unescaped(this.#root.pathname);
    if (!publishedAt || own.endsWith(publishedAt.path)) return [];
    const { path, rule } = publishedAt;
    if (rules.some(({ to, status }) => status === 200 && to.startsWith(path))) return [];
    const message = `${rule.file} publishes this folder under ${clip(path)}, not at ${clip(own)}`;
    const fix = "Publish this folder itself or, if that setting is right, give the site's address with that path.";
    return [{ cause: "not-deployed", rule, message, fix }];
  }

  #ofRoutes(): RuleProblem[] {
    const [[route], { host, pathname }] = [this.#routes, this.#root];
    if (!route) return [];
    const about = { cause: "not-deployed", rule: { file: route.file, line: route.line } };
    if (this.#lacksBase) {
      const message = `Workers looks for a file by the whole path, and the build is not in a folder named ${clip(pathname)}`;
      return [{ ...about, message, fix: "Build into that folder, inside the directory of the assets." }];
    }
    const message = `No route covers all of ${clip(host + pathname)}, so the other URLs do not reach this build.`;
    const isCovered = this.#routes.some((each) => each.path.endsWith("*") && covers(each, pathname));
    return isCovered
      ? []
      : [{ ...about, message, fix: `If it is the whole site, write the route as ${host}${pathname}*` }];
  }

  #deployed({ limited }: FoundHost): Deployed {
    const { origin } = this.#root;
    return {
      paths: this.#paths,
      hidden: this.#hidden,
      shown: this.#shown,
      trailAt: (path) => {
        const url = URL.parse(origin + this.#hidden + path);
        return url ? trailOf((each) => this.answer(each) ?? NOT_FOUND, url) : undefined;
      },
      examplePath: (rule) => limited(() => examplePath(rule, this.#files, origin)),
    };
  }

  /** A rule that is written without the base path may still have it in its target. */
  #targets(): Files {
    if (!this.#hidden) return this.#files;
    const [own, base] = [this.#files.allUnder("/", Infinity), unescaped(this.#hidden)];
    return new Files([...own, ...own.map((path) => base + path)]);
  }

  report(): HostReport | undefined {
    if (!this.#found) return undefined;
    const { host, foundBy, limited } = this.#found;
    const { names, files, unseen, rules } = host;
    const [name = null, other] = names;
    const underBase =
      name === "cloudflare-workers"
        ? [`the Worker that would serve it under ${this.#hidden}/`]
        : (host.unseenUnderBase ?? []);
    const { rule: robotsRule, file: robotsFile } = this.answer(new URL(ROBOTS_PATH, this.#root)) ?? {};
    const sitemapRule = this.answer(new URL("sitemap.xml", this.#root))?.rule;
    const targets = rules
      .filter(({ status }) => !isRedirectStatus(status))
      .map(({ to }) => unescaped(to.replace(/[?#].*/s, "")));
    return {
      name: other ? null : name,
      candidates: names,
      foundBy,
      files,
      unseen: [...unseen, ...(this.#hidden ? underBase : [])],
      robotsRule: robotsRule && { file: robotsRule.file, line: robotsRule.line },
      sitemapRule: sitemapRule && { file: sitemapRule.file, line: sitemapRule.line },
      robotsFile: robotsFile?.endsWith(".html") ? undefined : robotsFile,
      problems: [
        ...problemsOf(host, this.#targets(), this.#root, limited),
        ...limited(() => hiddenFiles(this.#paths, host, this.#files, this.#root)),
        ...this.#withoutBase(host),
        ...this.#ofRoutes(),
        ...this.#ofSubfolder(host),
        ...this.#ofProxy(this.#found),
      ].map((problem) => ({ about: problem.message, ...problem })),
      ...comparedRules(host, this.#deployed(this.#found)),
      rewritten: unique(targets).flatMap(
        (to) => this.#files.first(to, `${to}.html`, to.replace(/\/?$/, "/index.html"))?.slice(1) ?? [],
      ),
    };
  }
}

export function hostSummary(report: HostReport | undefined): HostSummary | null {
  if (!report) return null;
  const { name, candidates, foundBy, files, unseen, problems } = report;
  const notDeployed = problems.find(({ cause }) => cause === "not-deployed")?.message;
  return { name, candidates, foundBy, files, unseen, notDeployed };
}

/** Why a check of the folder may not show what will be served. Any of these withholds a tick. */
export function hostCaveats(host: HostSummary | null | undefined): string[] {
  const { unseen = [], notDeployed } = host ?? {};
  return [
    ...(unseen.length > 0 ? [`This check does not see ${list(unseen)}, which may change any answer.`] : []),
    ...(notDeployed ? [notDeployed] : []),
  ];
}
