// How Cloudflare answers. A rule always wins over a file, and a request that goes to a function meets neither.

import type { HostName, RulePlace } from "../core/hosts.ts";
import { list } from "../core/text.ts";
import { pagesLayout, workersLayout } from "./cloudflare-layouts.ts";
import {
  type CloudflareHeaders,
  cloudflareHeaders,
  cloudflareRedirects,
  patternOf,
  WILDCARD,
} from "./cloudflare-rules.ts";
import { type Config, invalid, listOf, type TextFile, tableOf, textOf } from "./config.ts";
import {
  asRewrite,
  dropped,
  type Host,
  type HostAnswer,
  handedTo,
  isNoindex,
  type Layout,
  NOT_FOUND,
  type RuleHeader,
  type RuleProblem,
  withQuery,
} from "./host.ts";
import type { Route } from "./routes.ts";
import { escapeRegExp, filledIn, neededTexts, RuleIndex } from "./rule-index.ts";
import { foreignSyntax } from "./syntax.ts";

export interface CloudflareSite {
  redirects?: TextFile;
  headers?: TextFile;
  wrangler?: Config;
}

export interface PagesSite extends CloudflareSite {
  /** _routes.json, which says what goes to the functions. */
  routes?: Config;
  /** The _worker.js that takes every request, or the paths of the files in the functions folder. */
  worker?: string;
  functions?: string[];
  /** Replaces Pages' own way of finding files. */
  layout?: Layout;
}

/** The values of a rule's wildcards, if it matches. */
type Match = (url: URL) => [string, string][] | undefined;

function matcher(rule: string): Match {
  let pattern: RegExp | undefined;
  return ({ hostname, pathname }) => {
    const subject = rule.startsWith("/") ? pathname : `https://${hostname}${pathname}`;
    if (!WILDCARD.test(rule)) return subject === rule ? [] : undefined;
    pattern ??= patternOf(rule);
    const match = pattern?.exec(subject);
    return match ? Object.entries(match.groups ?? {}) : undefined;
  };
}

/** The values of all matching rules are joined, and a rule can remove those of the rules before it. */
function headersFor(index: RuleIndex<CloudflareHeaders & { match: Match }>, url: URL): RuleHeader[] {
  let headers: RuleHeader[] = [];
  for (const [{ match, set, unset }] of index.candidates(url.pathname)) {
    const values = match(url);
    if (!values) continue;
    const filled = set.map((header) => ({ ...header, value: filledIn(header.value, values) }));
    headers = [...headers.filter(({ name }) => !unset.includes(name)), ...filled];
  }
  return headers;
}

/** Pages drops a line of _redirects that it cannot use, where Workers turns down the whole upload. */
function asRefusal(problem: RuleProblem): RuleProblem {
  if (problem.cause !== "dropped") return problem;
  const message = `${problem.message} Workers refuses the deployment for some such lines, as for a loop.`;
  return { ...problem, cause: "not-deployed", message };
}

/** As after a move from netlify.toml. Wrangler warns of the key, and deploys. */
function rulesInWrangler({ values, placeOf }: Config): RuleProblem[] {
  return ["redirects", "headers"]
    .filter((key) => key in values)
    .map((key) => dropped(placeOf(key), "Cloudflare", `Wrangler has no setting for ${key}`, `Write it in _${key}.`));
}

function withRules(name: HostName, site: CloudflareSite, layout: Layout, { handlesHtml = true } = {}): Host {
  const { redirects, headers, wrangler } = site;
  const read = redirects && cloudflareRedirects(redirects, { handlesHtml });
  const readHeaders = headers && cloudflareHeaders(headers);
  const rules = (read?.rules ?? []).map((rule) => ({ ...rule, match: matcher(rule.from) }));
  const headerRules = (readHeaders?.rules ?? []).map((rule) => ({ ...rule, match: matcher(rule.path) }));
  const index = new RuleIndex(rules, ({ from }) => neededTexts(from, WILDCARD));
  const headerIndex = new RuleIndex(headerRules, () => []);

  const joinsSlashes = name === "cloudflare-workers";
  const byRules: Layout = (url, files) => {
    for (const [rule] of index.candidates(url.pathname)) {
      const values = rule.match(url);
      if (!values) continue;
      const filled = filledIn(rule.to, values);
      const target = joinsSlashes && values.length > 0 && filled.startsWith("/") ? filled.replace(/\/+/g, "/") : filled;
      if (rule.status !== 200) return { status: rule.status, location: withQuery(target, url), rule };
      const to = URL.parse(target.replace(/[?#].*/s, "") + url.search, url);
      return asRewrite(to ? layout(to, files) : NOT_FOUND, rule, values.length > 0);
    }
    return layout(url, files);
  };
  return {
    names: [name],
    files: [redirects, headers, wrangler].flatMap((each) => each?.name ?? []),
    rules,
    headerPaths: headerRules.map((rule) => ({ ...rule, hasNoindex: rule.set.some(isNoindex) })),
    problems: [
      ...(read?.problems ?? []).map(name === "cloudflare-workers" ? asRefusal : (each) => each),
      ...rules.flatMap((rule) => foreignSyntax(rule, rule.from)),
      ...(readHeaders?.problems ?? []),
      ...(wrangler ? rulesInWrangler(wrangler) : []),
    ],
    unseen: Object.entries(tableOf(wrangler?.values.env)).flatMap(([env, settings]) =>
      tableOf(settings).assets ? `the settings of env.${env}` : [],
    ),
    answer: (url, files) => ({ ...byRules(url, files), headers: headersFor(headerIndex, url) }),
  };
}

/** Gives the rule that includes a path, unless another excludes it. * stands for anything. */
function routing(
  included: (RulePlace & { glob: string })[],
  excluded: string[],
  { isLoose }: { isLoose: boolean },
): (path: string) => RulePlace | undefined {
  const toPattern = (glob: string): RegExp => {
    const source = glob.split("*").map(escapeRegExp).join(".*");
    // In _routes.json, /a/* covers /a too, and a final slash does not count.
    return new RegExp(`^${isLoose ? `${source.replace(/\/\.\*$/, "(?:/.*)?").replace(/\/$/, "")}/?` : source}$`);
  };
  const index = new RuleIndex(
    included.map((each) => ({ ...each, pattern: toPattern(each.glob) })),
    () => [],
  );
  const exclusions = excluded.map(toPattern);
  return (path) => {
    for (const [rule] of index.candidates(path))
      if (rule.pattern.test(path)) return exclusions.some((each) => each.test(path)) ? undefined : rule;
    return undefined;
  };
}

function functionPath(file: string): string {
  return `/${file.replace(/(?:(?:^|\/)index)?\.\w+$/, "")}`;
}

/** The paths that a file in the functions folder answers for, as api/[id].js does for /api/1. */
function functionRoute(file: string): RegExp {
  const parts = functionPath(file)
    .split("/")
    .filter(Boolean)
    .map((segment) =>
      /^\[\[.*\]\]$/.test(segment) ? "(?:/.*)?" : /^\[.*\]$/.test(segment) ? "/[^/]+" : `/${escapeRegExp(segment)}`,
    );
  return new RegExp(`^${parts.join("")}/?$`);
}

export function pagesHost({ routes, worker, functions = [], layout = pagesLayout, ...site }: PagesSite): Host {
  const host = withRules("cloudflare-pages", site, layout);
  const scripts = functions.filter((file) => /\.[cm]?[jt]sx?$/.test(file) && !file.endsWith(".d.ts"));
  const middleware = scripts.filter((file) => /(?:^|\/)_middleware\./.test(file));
  const handlerFiles = scripts.filter((file) => !middleware.includes(file));
  const handlers = handlerFiles.map(functionRoute);
  const included = listOf(routes?.values.include).map((glob, at) => ({
    ...(routes as Config).placeOf("include", at),
    glob: String(glob),
  }));
  const routeFor = routing(included, listOf(routes?.values.exclude).map(String), { isLoose: true });
  const isHandled = (path: string): boolean => worker !== undefined || handlers.some((route) => route.test(path));
  return {
    ...host,
    files: [...host.files, ...(routes ? [routes.name] : [])],
    functionPaths: worker
      ? ["/*", ...included.map(({ glob }) => glob)]
      : handlerFiles.map((file) => functionPath(file).replace(/\[[^/]*\]/g, "*")),
    unseen: worker ? [] : middleware.map((file) => `the middleware functions/${file}`),
    answer(url, files): HostAnswer {
      const rule = routeFor(url.pathname);
      return (rule || !routes) && isHandled(url.pathname) ? handedTo("a function", rule) : host.answer(url, files);
    },
  };
}

const ASSET_SETTINGS = {
  html_handling: ["auto-trailing-slash", "force-trailing-slash", "drop-trailing-slash", "none"],
  not_found_handling: ["single-page-application", "404-page", "none"],
};

function routesIn(wrangler: Config | undefined): Route[] {
  if (!wrangler) return [];
  const { route, routes } = wrangler.values;
  return (route ? [route] : listOf(routes)).flatMap((each, at) => {
    const { pattern, custom_domain: isDomain } =
      typeof each === "string" ? { pattern: each, custom_domain: false } : tableOf(each);
    const [, hostname, path] = /^(?:https?:\/\/)?([^/]+)(.*)$/.exec(String(pattern ?? "")) ?? [];
    const { file, line } = route ? wrangler.placeOf("route") : wrangler.placeOf("routes", at);
    return hostname ? { file, line, hostname: hostname.toLowerCase(), path: isDomain ? "/*" : path || "/" } : [];
  });
}

function needingScript({ values, placeOf }: Config): RuleProblem[] {
  return ["run_worker_first", "binding"]
    .filter((key) => tableOf(values.assets)[key])
    .map((key) => ({
      cause: "not-deployed",
      rule: placeOf("assets", key),
      message: `Wrangler refuses to deploy with ${key} and no script.`,
      fix: "Remove that setting, or name the Worker's script in main.",
    }));
}

export function workersHost(site: CloudflareSite): Host {
  const { wrangler } = site;
  const assets = tableOf(wrangler?.values.assets);
  const [handling = "auto-trailing-slash", notFound = "none"] = [assets.html_handling, assets.not_found_handling].map(
    textOf,
  );
  for (const [key, values] of Object.entries(ASSET_SETTINGS))
    if (wrangler && assets[key] !== undefined && !values.includes(String(assets[key])))
      throw invalid(wrangler.placeOf("assets", key), `${key} must be ${list(values, Infinity, "or")}`);
  const setAt = handling === "auto-trailing-slash" ? undefined : wrangler?.placeOf("assets", "html_handling");
  const serve = (missing: string): Host => ({
    ...withRules("cloudflare-workers", site, workersLayout(handling, missing, setAt), {
      handlesHtml: handling !== "none",
    }),
    routing: { routes: routesIn(wrangler), isPlain: !wrangler?.values.main },
  });
  if (!wrangler?.values.main) {
    const plain = serve(notFound);
    const problems = [...plain.problems, ...(wrangler ? needingScript(wrangler) : [])];
    return { ...plain, problems, noIndexPages: handling === "none" ? setAt : undefined };
  }

  const { run_worker_first: first } = assets;
  const place = wrangler.placeOf("assets", "run_worker_first");
  const globs = first === true ? ["*"] : Array.isArray(first) ? first.map(String) : [];
  const routeFor = routing(
    globs.filter((glob) => !glob.startsWith("!")).map((glob) => ({ ...place, glob })),
    globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    { isLoose: false },
  );
  // Without a list of routes, a crawler's request for a missing file goes to the Worker, whatever the setting.
  const missing = Array.isArray(first) ? notFound : "none";
  const host = serve(missing);
  return {
    ...host,
    functionPaths: ["/*", ...globs.filter((glob) => glob.startsWith("/"))],
    answer(url, files) {
      const [rule, answer] = [routeFor(url.pathname), host.answer(url, files)];
      const isMissing = answer.status === 404 && !answer.rule && missing === "none";
      return rule || isMissing ? handedTo("the Worker", rule ?? wrangler.placeOf("main")) : answer;
    },
  };
}
