// How Vercel answers: redirects and headers first, then the files, then the rewrites.

import type { HasField } from "@vercel/routing-utils";
import { placeName } from "../core/hosts.ts";
import { figure } from "../core/text.ts";
import { unescaped } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import { type Config, listOf, tableOf } from "./config.ts";
import type { Files } from "./files.ts";
import {
  asRewrite,
  dropped,
  type Host,
  type HostAnswer,
  handedTo,
  isNoindex,
  isRedirectStatus,
  type RuleHeader,
  type RuleProblem,
} from "./host.ts";
import { RuleIndex, regExpOf } from "./rule-index.ts";
import { type VercelRoute, vercelRoutes } from "./vercel-routes.ts";

export interface VercelSite {
  config?: Config;
  /** The project has an api folder of functions. */
  hasFunctions?: boolean;
  /** The name of its middleware file. */
  middleware?: string;
}

/** Of each kind, by the schema of vercel.json. */
export const MOST_RULES = 2048;
const GOOGLEBOT_HEADERS: Record<string, string | null> = {
  "user-agent": userAgentOf(GOOGLEBOT),
  accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
  "accept-encoding": "gzip, deflate, br",
  "x-vercel-ip-country": "US",
  "x-vercel-ip-continent": "NA",
  "x-forwarded-proto": "https",
};

function headerFor(name: string, { hostname }: URL): string | null | undefined {
  if (name === "host" || name === "x-forwarded-host") return hostname;
  return Object.hasOwn(GOOGLEBOT_HEADERS, name) ? GOOGLEBOT_HEADERS[name] : undefined;
}

/** A header that Vercel adds to every request, and whose value for Googlebot is not known. */
function unknownHeaderIn({ route: { has = [], missing = [] } }: VercelRoute): string | undefined {
  return [...has, ...missing]
    .flatMap((condition) => (condition.type === "header" ? String(condition.key).toLowerCase() : []))
    .find(
      (name) =>
        /^(?:cf-|x-(?:vercel-(?:ip|id|forwarded|deployment)|real-ip|forwarded-for))/.test(name) &&
        !Object.hasOwn(GOOGLEBOT_HEADERS, name),
    );
}

type Values = Record<string, string | undefined>;

/** The values that a condition captures, if Googlebot's request meets it. */
function meets(condition: HasField[number], url: URL): Values | undefined {
  const key = condition.type === "host" ? "host" : condition.key;
  const header = headerFor(key.toLowerCase(), url);
  const actual = condition.type === "query" ? url.searchParams.get(key) : condition.type === "cookie" ? null : header;
  if (typeof actual !== "string") return undefined;
  const { value = {} } = condition;
  const {
    re = ".*",
    eq = actual,
    neq,
    inc = [actual],
    ninc = [],
    pre = "",
    suf = "",
  } = typeof value === "string" ? { re: value } : value;
  const match = regExpOf(`^(?:${re})$`)?.exec(actual);
  const isMet = String(eq) === actual && neq !== actual && inc.includes(actual) && !ninc.includes(actual);
  return match && isMet && actual.startsWith(pre) && actual.endsWith(suf)
    ? { [key]: actual, ...match.groups }
    : undefined;
}

/** Gives a function that fills in $1 and $name, if the route matches. */
function matched(rule: VercelRoute, path: string, url: URL): ((text: string) => string) | undefined {
  const { src, has = [], missing = [], methods = ["GET"] } = rule.route;
  rule.pattern ??= new RegExp(src);
  const match = rule.pattern.exec(path);
  const captured = match ? has.map((condition) => meets(condition, url)) : [];
  if (!match || !methods.includes("GET") || captured.includes(undefined) || missing.some((each) => meets(each, url)))
    return undefined;
  const values = new Map(Object.entries(Object.assign({}, match, match.groups, ...captured) as Values));
  return (text) =>
    text.replace(/\$(\d+|[a-z]\w*)/gi, (whole, name) => (values.has(name) ? (values.get(name) ?? "") : whole));
}

/** With `cleanUrls`, pages are deployed without their .html. */
function fileAt(pathname: string, files: Files, isClean: boolean): string | undefined {
  const path = unescaped(pathname);
  const stem = path.replace(/\/$/, "");
  if (!isClean) return files.first(path, `${stem}/index.html`);
  return path.endsWith(".html") ? undefined : files.first(path, `${stem}.html`, `${stem}/index.html`);
}

/** The request's parameters are kept, beside those of the target. */
function withParameters(target: string, { search }: URL): string {
  return search
    ? target.replace(/#|$/, (end) => (target.includes("?") ? `&${search.slice(1)}` : search) + end)
    : target;
}

function pastLimits({ values, placeOf }: Config): RuleProblem[] {
  return ["redirects", "rewrites", "headers"]
    .filter((key) => listOf(values[key]).length > MOST_RULES)
    .map((key) => ({
      cause: "dropped",
      rule: placeOf(key, MOST_RULES),
      message: `Vercel refuses a deployment with more than ${figure(MOST_RULES)} ${key}.`,
      fix: "Join rules into patterns, or use bulk redirects.",
    }));
}

function withoutLocation(rule: VercelRoute): RuleProblem[] {
  const hasLocation = Object.keys(rule.route.headers ?? {}).some((name) => name.toLowerCase() === "location");
  if (!isRedirectStatus(rule.status) || hasLocation) return [];
  return [
    dropped(
      rule,
      "Vercel",
      "it has the status of a redirect, but no Location in its headers",
      "Write it in redirects, with a source and a destination.",
    ),
  ];
}

export function vercelHost({ config, hasFunctions, middleware }: VercelSite): Host {
  const routes = config ? vercelRoutes(config) : { before: [], after: [] };
  const [before, after] = [routes.before, routes.after].map((each) => new RuleIndex(each, ({ texts }) => texts));
  const { cleanUrls, functions, builds, bulkRedirectsPath } = tableOf(config?.values);

  function answer(url: URL, files: Files): HostAnswer {
    const headers = new Map<string, RuleHeader>();
    let [path, status] = [url.pathname, 200];
    let rewrite: VercelRoute | undefined;
    const served = (): HostAnswer | undefined => {
      const file = fileAt(path, files, cleanUrls === true);
      const isFunction = /^\/api(?:\/|$)/.test(path) ? hasFunctions || functions || rewrite : builds && rewrite;
      if (!file) return isFunction ? handedTo("a function", rewrite) : undefined;
      const found = { status, file, headers: [...headers.values()] };
      return rewrite ? asRewrite(found, rewrite, /[(*]/.test(rewrite.route.src)) : found;
    };
    /** Undefined if no route gave the answer. */
    const route = (index: RuleIndex<VercelRoute> | undefined, start = 0): HostAnswer | undefined => {
      for (const [rule, position] of index?.candidates(path, start) ?? []) {
        const fill = matched(rule, path, url);
        if (!fill) continue;
        const { dest, destination, check } = rule.route;
        for (const [at, [name, value]] of Object.entries(rule.route.headers ?? {}).entries())
          headers.set(name.toLowerCase(), {
            name: name.toLowerCase(),
            value: fill(value),
            rule: rule.headerPlaces[at] ?? rule,
          });
        const location = headers.get("location")?.value;
        if (location && isRedirectStatus(rule.status))
          return { status: rule.status, location: withParameters(location, url), rule };
        if (destination || /^https?:/.test(dest ?? "")) return handedTo("a proxy", rule);
        if (dest || rule.route.status) [rewrite, status] = [rule, rule.status];
        if (dest) path = URL.parse(fill(dest), url.origin)?.pathname ?? path;
        if (check) return served() ?? route(index, position + 1);
        if (!rule.route.continue) return undefined;
        if (dest) return route(index, position + 1);
      }
      return undefined;
    };
    return (
      route(before) ??
      served() ??
      route(after) ??
      served() ?? { status: status >= 400 ? status : 404, rule: rewrite, headers: [...headers.values()] }
    );
  }

  const all = [...routes.before, ...routes.after];
  return {
    names: ["vercel"],
    files: config ? [config.name] : [],
    rules: all.filter(({ to }) => to !== ""),
    headerPaths: all.flatMap(({ from, to, file, line, route: { headers = {} } }) => {
      const hasNoindex = Object.entries(headers).some(([name, value]) => isNoindex({ name, value }));
      return from && to === "" ? { path: from, file, line, hasNoindex } : [];
    }),
    problems: [...(config ? pastLimits(config) : []), ...all.flatMap(withoutLocation)],
    unseen: [
      middleware && `the middleware in ${middleware}`,
      builds && "what the builds in vercel.json deploy",
      bulkRedirectsPath && "the bulk redirects",
      ...all
        .filter(unknownHeaderIn)
        .slice(0, 1)
        .map((rule) => `the ${unknownHeaderIn(rule)} that ${placeName(rule)} tests`),
      ...["transforms", "mitigate"].map((key) => {
        const rule = all.find(({ route }) => key in route);
        return rule && `the ${key} on ${placeName(rule)}`;
      }),
    ].filter((each) => typeof each === "string"),
    answer,
  };
}
