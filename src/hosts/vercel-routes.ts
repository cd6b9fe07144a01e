// Compiles vercel.json to ordered regular expressions with Vercel's own package, one rule at a time to keep its line.

import routing, { type GetRoutesProps, type Route, type RouteWithSrc } from "@vercel/routing-utils";
import * as z from "zod/mini";
import { messageOf } from "../core/errors.ts";
import type { RulePlace } from "../core/hosts.ts";
import { nearest } from "../core/nearest.ts";
import { quote } from "../core/text.ts";
import { type Config, invalid, listOf, type Table, tableOf, textOf } from "./config.ts";
import { type HostRule, isRedirectStatus } from "./host.ts";
import { neededTexts } from "./rule-index.ts";

export interface VercelRoute extends HostRule {
  route: RouteWithSrc;
  /** For `RuleIndex`. */
  texts: string[];
  /** The line of each header that it sets, in their order. */
  headerPlaces: RulePlace[];
  pattern?: RegExp;
}

/** The routes that are tried before the files, and those for a path with no file. */
export type VercelRoutes = Record<"before" | "after", VercelRoute[]>;

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const value = z.optional(z.union([z.string(), z.object({ inc: texts, ninc: texts })]));
const conditions = z.optional(z.array(z.object({ value })));
/** The package passes these fields on unchecked. */
const FIELDS = z.object({
  dest: text,
  headers: z.optional(z.record(z.string(), z.string())),
  methods: texts,
  has: conditions,
  missing: conditions,
});

function compile(settings: Table, place: RulePlace): Route[] {
  // The package logs some patterns to the console, unescaped.
  const { error: log } = console;
  console.error = () => {};
  try {
    const { routes, error } = routing.getTransformedRoutes(settings as GetRoutesProps);
    if (error) throw error.message.replace(/^\w+ at index 0/, "the rule");
    const [wrong] = (routes ?? []).flatMap((route) => FIELDS.safeParse(route).error?.issues ?? []);
    if (wrong) throw `the rule's ${String(wrong.path[0])} has the wrong type`;
    return routes ?? [];
  } catch (error) {
    throw invalid(
      place,
      error instanceof TypeError ? "a field of the rule is missing or has the wrong type" : messageOf(error),
    );
  } finally {
    console.error = log;
  }
}

/** Groups and escapes are cut out, since their text may be optional. */
function textsInSource(source: string): string[] {
  return neededTexts(source.replace(/[({\\].*[)}]|\\.*/s, "*"), /[:*?+]/);
}

/** The plain text that a regular expression starts with. */
function textsInRegExp(source: string): string[] {
  return source.includes("|") ? [] : neededTexts(/^\^((?:[\w/-](?![*?{]))*)/.exec(source)?.[1] ?? "", /\*/);
}

/** A source in the form of `HostRule.from`. */
function templateOf(source: string): string | undefined {
  const template = source.replace(/:\w+(?:[*+]|\(\.[*+]\))|\(\.[*+]\)/g, "*");
  return /[(){}\\?+]/.test(template) ? undefined : template;
}

const RULE_SCHEMAS = {
  redirects: routing.redirectsSchema,
  headers: routing.headersSchema,
  rewrites: routing.rewritesSchema,
};
const SWITCHES = ["cleanUrls", "trailingSlash"];

/** Vercel refuses a key that its schema lacks. Of the top-level keys, only misspellings of those read here are known. */
function assertKeys({ values, placeOf }: Config): void {
  for (const [key, value] of Object.entries(values)) {
    const meant = nearest(key, [...SWITCHES, "routes", ...Object.keys(RULE_SCHEMAS)], key.length > 10 ? 2 : 1);
    if (meant && meant !== key) throw invalid(placeOf(key), `Vercel knows no ${quote(key)}. Write ${meant}`);
    if (SWITCHES.includes(key) && typeof value !== "boolean")
      throw invalid(placeOf(key), `${key} must be true or false, with no quotes`);
  }
  for (const [key, { items }] of Object.entries(RULE_SCHEMAS))
    for (const [at, rule] of listOf(values[key]).entries()) {
      const unknown = Object.keys(tableOf(rule)).find((name) => !Object.hasOwn(items.properties, name));
      if (unknown !== undefined) throw invalid(placeOf(key, at), `Vercel knows no ${quote(unknown)} in ${key}`);
      const { permanent = true, statusCode = 0 } = tableOf(rule);
      if (typeof permanent !== "boolean" || !Number.isInteger(statusCode))
        throw invalid(placeOf(key, at), "permanent must be true or false, and statusCode a number, with no quotes");
    }
}

/** For a source with groups, one path that it should match: with no optional part, and the first of any alternatives. */
function exampleOf(source: string): string | undefined {
  const path = source
    .replace(/\{[^{}]*\}\?|(?::\w+)?\([^()]*\)\?/g, "")
    .replace(/(?::\w+)?\(([^()|]*)[^()]*\)/g, "$1")
    .replace(/(?:\\d|\[0-9\])(?:\+|\{(\d)\})?/g, (_, times = 1) => "1".repeat(times))
    .replace(/:\w+[*+]?|\.[*+]/g, "example");
  return /^\/[\w/.~-]*$/.test(path) ? path : undefined;
}

/** For a rule whose only conditions are parameters with plain values. */
function queriedExample(source: string | undefined, { has = [], missing }: RouteWithSrc): string | undefined {
  const parameters = has.flatMap((each) => {
    const value = each.value ?? "1";
    return each.type === "query" && typeof value === "string" && /^[\w-]+$/.test(value) ? `${each.key}=${value}` : [];
  });
  const path = source && !missing && has.length > 0 && parameters.length === has.length ? exampleOf(source) : undefined;
  return path && `${path}?${parameters.join("&")}`;
}

export function vercelRoutes(config: Config): VercelRoutes {
  assertKeys(config);
  const { values, placeOf } = config;
  const routes: VercelRoutes = { before: [], after: [] };
  const add = (
    phase: keyof VercelRoutes,
    route: Route,
    place: RulePlace,
    entry: Table = {},
    headerPlaces: RulePlace[] = [],
  ): void => {
    if ("handle" in route) return;
    const source = route.has || route.missing ? undefined : textOf(entry.source);
    const from =
      source && (templateOf(source) ?? (isRedirectStatus(route.status ?? 0) ? exampleOf(source) : undefined));
    routes[phase].push({
      ...place,
      from,
      to: route.headers?.Location ?? route.dest ?? "",
      written: source ? { from: source, to: textOf(entry.destination) ?? "" } : undefined,
      example: queriedExample(textOf(entry.source), route),
      forHost: textOf(route.has?.find(({ type }) => type === "host")?.value)?.replaceAll("\\.", "."),
      condition: from ? undefined : JSON.stringify([route.src, route.has, route.missing]),
      status: route.status ?? 200,
      route,
      texts: textOf(entry.source) ? textsInSource(String(entry.source)) : textsInRegExp(route.src),
      headerPlaces,
    });
  };
  const { cleanUrls, trailingSlash } = values;
  const [clean, slash] = [placeOf("cleanUrls"), placeOf("trailingSlash")];
  const slashRoutes = compile({ trailingSlash }, slash);
  const all = compile({ cleanUrls, trailingSlash }, clean);
  for (const [at, route] of all.entries()) add("before", route, at < all.length - slashRoutes.length ? clean : slash);
  for (const rule of routes.before) rule.isBuiltIn = true;

  let phase: keyof VercelRoutes | undefined = "before";
  for (const [at, entry] of listOf(values.routes).entries()) {
    const { handle } = tableOf(entry);
    if (handle) phase = handle === "filesystem" ? "after" : undefined;
    for (const route of compile({ routes: [entry] }, placeOf("routes", at)))
      if (phase) add(phase, route, placeOf("routes", at));
  }
  for (const key of Object.keys(RULE_SCHEMAS))
    for (const [at, each] of listOf(values[key]).entries()) {
      const [entry, place] = [tableOf(each), placeOf(key, at)];
      const headerPlaces = listOf(entry.headers).map((_, header) => placeOf(key, at, "headers", header));
      // These follow the routes, and so are in the phase that those end in.
      const own = key === "rewrites" ? "after" : phase;
      for (const route of compile({ [key]: [entry] }, place)) if (own) add(own, route, place, entry, headerPlaces);
    }
  return routes;
}
