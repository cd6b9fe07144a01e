// How Netlify answers. The first rule that matches applies, unless it is not forced and a file answers for the path.

import { groupBy } from "../core/collections.ts";
import type { RulePlace } from "../core/hosts.ts";
import { clip } from "../core/text.ts";
import { unescaped } from "../core/url.ts";
import { type Config, listOf, type TextFile, tableOf, textOf } from "./config.ts";
import type { Files } from "./files.ts";
import {
  asRewrite,
  dropped,
  type Host,
  type HostAnswer,
  type HostRule,
  handedTo,
  isNoindex,
  isRedirectStatus,
  keepsOut,
  type Layout,
  NOT_FOUND,
  type RuleHeader,
  type RuleProblem,
  withQuery,
} from "./host.ts";
import {
  headersInFile,
  headersInToml,
  isUnreadable,
  type NetlifyHeaders,
  type NetlifyRedirect,
  redirectsInFile,
  redirectsInToml,
} from "./netlify-rules.ts";
import { escapeRegExp, filledIn, neededTexts, RuleIndex, regExpOf } from "./rule-index.ts";
import { foreignSyntax } from "./syntax.ts";

export interface NetlifySite {
  redirects?: TextFile;
  headers?: TextFile;
  toml?: Config;
  /** A framework's adapter has built a function, which answers for what is not a file. */
  hasServer?: boolean;
  /** Replaces Netlify's own way of finding files. */
  layout?: Layout;
}

interface Rule extends HostRule, Pick<NetlifyRedirect, "query"> {
  origin: string | undefined;
  /** Decoded, since rules are written both ways. */
  path: string;
  needsLogin: boolean;
  applies: boolean;
  matcher?: { pattern: RegExp; names: string[] };
}

const WILDCARD = /[*:]/;

/** Paths are not case-sensitive. Pretty URLs, the default, redirects a page to its one spelling, in lower case. */
function netlifyLayout(isPretty: boolean): Layout {
  return ({ pathname, search }, files) => {
    const path = unescaped(pathname);
    const exact = files.inAnyCase(path);
    if (exact) return { status: 200, file: exact };
    const stem = path.replace(/\/$/, "");
    const page = files.inAnyCase(`${stem}.html`);
    const file = page ?? files.inAnyCase(`${stem}/index.html`) ?? files.inAnyCase(`${stem}/index.htm`);
    if (!file) return NOT_FOUND;
    const pretty = pathname.replace(/\/?$/, page ? "" : "/").replace(/(?<!%.?)[A-Z]/g, (each) => each.toLowerCase());
    return isPretty && pretty !== pathname ? { status: 301, location: pretty + search } : { status: 200, file };
  };
}

/** Googlebot sends no cookie and no language, and comes from the United States. */
function appliesToGooglebot(conditions: NetlifyRedirect["conditions"]): boolean {
  return [...conditions].every(([name, values]) => name === "role" || (name === "country" && values.includes("us")));
}

function exampleOf(origin: string, path: string, query: NetlifyRedirect["query"]): string {
  const parameters = query.map(([name, value]) => `${name}=${value.replace(/^:/, "")}`).join("&");
  return origin + path.replace(/\*|:\w+/g, "example") + (parameters && `?${parameters}`);
}

/** A placeholder here is a whole segment, and may have a hyphen. Elsewhere in this program its name ends at one. */
function withPlainNames(rule: NetlifyRedirect): NetlifyRedirect & Pick<HostRule, "written"> {
  const { from, to } = rule;
  const names = from.match(/(?<=\/):\w+-[\w-]*(?=\/|$)/g);
  const renamed = (text: string): string =>
    (names ?? []).reduce((each, name) => each.replaceAll(name, name.replaceAll("-", "_")), text);
  return names ? { ...rule, from: renamed(from), to: renamed(to), written: { from, to } } : rule;
}

function toRule(read: NetlifyRedirect): Rule {
  const { from, status, conditions, ...rule } = withPlainNames(read);
  const [, origin, written = ""] = /^(https?:\/\/[^/]*)?(.*)/s.exec(from) ?? [];
  const isPlain = !origin && conditions.size + rule.query.length === 0;
  const path = unescaped(written);
  return {
    ...rule,
    from: isPlain ? from : undefined,
    queriedPath: !origin && rule.query.length > 0 && !WILDCARD.test(written) ? written : undefined,
    example: isPlain || conditions.size > 0 ? undefined : exampleOf(origin ?? "", written, rule.query),
    condition: isPlain ? undefined : JSON.stringify([from, rule.query, [...conditions]]),
    status: status ?? 301,
    origin,
    forHost: origin?.split("//")[1],
    path,
    needsLogin: conditions.has("role"),
    applies: appliesToGooglebot(conditions),
  };
}

function isSplatAt(segments: readonly string[], at: number): boolean {
  return at === segments.length - 1 ? segments[at]?.endsWith("*") === true : segments[at] === "*";
}

/** Rules that Netlify takes, but that do not match what they seem to. */
function pitfallsOf({ file, line, origin, path, to, query, status, isForced }: Rule): RuleProblem[] {
  const [rule, segments] = [{ file, line }, path.replace(/\/$/, "").split("/")];
  const foreign = foreignSyntax(rule, path, /(?<=\/):\w+[*+?]/);
  if (foreign.length > 0) return foreign;
  if (segments.some((segment, at) => segment.includes("*") && !segment.startsWith(":") && !isSplatAt(segments, at))) {
    const message = `In ${clip(path)}, the * matches only itself, since it is neither at the end nor a whole segment.`;
    return [{ cause: "literal-star", rule, message, fix: "End the path with the *, or write a rule for each URL." }];
  }
  const isNamed = (name: string): boolean =>
    query.some(([, value]) => value === name) || matcherOf(path).names.includes(name.slice(1));
  const unfilled = query.length > 0 && to.match(/(?<=[/=]):[a-z]\w*/gi)?.find((name) => !isNamed(name));
  if (unfilled) {
    const message = `The rule leads to ${clip(to)}, where ${clip(unfilled)} is not filled in.`;
    return [{ cause: "missing-target", rule, message, fix: "Give the placeholder the same name on both sides." }];
  }
  if (!origin || path !== "/*" || isForced || !isRedirectStatus(status)) return [];
  const message = `The redirect of ${clip(origin)} is not forced, so every page of the build is still served there.`;
  return [{ cause: "not-forced", rule, message, fix: "Force it, by a ! after its status or by force = true." }];
}

function matcherOf(path: string): NonNullable<Rule["matcher"]> {
  const names: string[] = [];
  const segments = path.replace(/\/$/, "").split("/").slice(1);
  const parts = segments.map((segment, at) => {
    const isSplat = isSplatAt(segments, at);
    if (segment.startsWith(":") || isSplat) names.push(segment.startsWith(":") ? segment.slice(1) : "splat");
    if (segment.startsWith(":")) return "/([^/]+)";
    if (!isSplat) return `/${escapeRegExp(segment)}`;
    if (at < segments.length - 1) return "/(.*)";
    return segment === "*" ? "(?:/(.*))?" : `/${escapeRegExp(segment.slice(0, -1))}/?(.*)`;
  });
  return { pattern: new RegExp(`^${parts.join("")}/?$`, "s"), names };
}

/** The values of the rule's wildcards, if its path matches. */
function valuesIn(url: URL, rule: Rule): [string, string][] | undefined {
  if (rule.origin && (rule.origin !== url.origin || rule.path === "")) return undefined;
  rule.matcher ??= matcherOf(rule.path);
  const match = rule.matcher.pattern.exec(unescaped(url.pathname));
  const spelt = (value = ""): string => value.replace(/[%?#\\]/g, encodeURIComponent);
  return match ? rule.matcher.names.map((name, at) => [name, spelt(match[at + 1])]) : undefined;
}

/** Undefined if the request lacks a parameter that the rule asks for. */
function targetOf(rule: Rule, url: URL, inPath: [string, string][]): string | undefined {
  const values = [...inPath];
  for (const [name, wanted] of rule.query) {
    const value = url.searchParams.get(name);
    if (value === null || (!wanted.startsWith(":") && value !== wanted)) return undefined;
    if (wanted.startsWith(":")) values.push([wanted.slice(1), encodeURIComponent(value)]);
  }
  return filledIn(rule.to, values);
}

/** Against loops, Netlify applies no rule at all to a path that starts with the target of a splat rule that matches both. */
function wouldLoop(rule: Rule, path: string): boolean {
  const [start = ""] = rule.to.split(/\/:splat(?:$|\/(?!$))/, 1);
  const isCandidate =
    /\/(?!:)[^/]*\*$/.test(rule.path) && rule.status !== 200 && start !== "" && path.startsWith(start);
  return isCandidate && matcherOf(rule.path).pattern.test(start);
}

/** Header rules ignore letter case and a final slash, and * may stand anywhere. */
function globOf(path: string): RegExp {
  const parts = unescaped(path)
    .split("/")
    .filter(Boolean)
    .map((segment) => {
      if (segment.startsWith(":")) return "/[^/]+";
      return segment === "*" ? "(?:/.*)?" : `/${segment.split("*").map(escapeRegExp).join(".*")}`;
    });
  return new RegExp(`^${parts.join("")}/?$`, "is");
}

/** A later rule's header replaces an earlier one's. Within one rule, the values of a header are joined. */
function headersFor(index: RuleIndex<NetlifyHeaders & { glob: RegExp }>, path: string): RuleHeader[] {
  const byName = new Map<string, RuleHeader>();
  for (const [{ glob, headers }] of index.candidates(path))
    for (const [name, same] of groupBy(glob.test(path) ? headers : [], (header) => header.name))
      byName.set(name, { ...(same.find(keepsOut) ?? same[0]), value: same.map(({ value }) => value).join(", ") });
  return [...byName.values()];
}

/** Gives the declaration of the edge function that takes a path, if there is one. */
function edgeFunctions(toml: Config | undefined): (path: string) => RulePlace | undefined {
  const declared = listOf(toml?.values.edge_functions).map((entry, at) => {
    const { path, pattern, excludedPath, excludedPattern } = tableOf(entry);
    const testsOf = (globs: unknown, patterns: unknown): RegExp[] => [
      ...listOf(globs).map((each) => globOf(String(each))),
      ...listOf(patterns).flatMap((each) => regExpOf(`^(?:${each})$`) ?? []),
    ];
    const place = (toml as Config).placeOf("edge_functions", at);
    return { ...place, takes: testsOf(path, pattern), leaves: testsOf(excludedPath, excludedPattern) };
  });
  const index = new RuleIndex(declared, () => []);
  return (path) => {
    const matches = (test: RegExp): boolean => test.test(path);
    for (const [each] of index.candidates(path))
      if (each.takes.some(matches) && !each.leaves.some(matches)) return each;
    return undefined;
  };
}

export function netlifyHost({ redirects, headers, toml, hasServer, ...site }: NetlifySite): Host {
  const { html } = tableOf(tableOf(toml?.values.build).processing);
  const layout = site.layout ?? netlifyLayout(tableOf(html).pretty_urls !== false);
  const read = [...(redirects ? redirectsInFile(redirects) : []), ...(toml ? redirectsInToml(toml) : [])];
  const readHeaders = [...(headers ? headersInFile(headers) : []), ...(toml ? headersInToml(toml) : [])];
  const rules = read.flatMap((rule) => (isUnreadable(rule) ? [] : toRule(rule)));
  const headerRules = readHeaders.flatMap((rule) => (isUnreadable(rule) ? [] : { ...rule, glob: globOf(rule.path) }));
  const index = new RuleIndex(rules, ({ path }) => neededTexts(path, WILDCARD));
  const headerIndex = new RuleIndex(headerRules, ({ path }) => neededTexts(unescaped(path), WILDCARD));
  const edgeFunctionAt = edgeFunctions(toml);

  const looping = rules.filter((rule) => wouldLoop(rule, rule.path.slice(0, -1)));
  const unusable = [
    ...[...read, ...readHeaders].filter(isUnreadable),
    ...looping.map((rule) => ({ ...rule, why: "every path that it matches starts with its target" })),
  ];

  function applied(rule: Rule, target: string, url: URL, files: Files): HostAnswer {
    const { status } = rule;
    if (isRedirectStatus(status)) return { status, location: withQuery(target, url), rule };
    const to = URL.parse(target, url);
    if (!to || /^https?:/.test(target)) return handedTo("a proxy", rule);
    if (to.pathname.startsWith("/.netlify/")) return handedTo("a function", rule);
    const first = layout(to, files);
    const { file } = first.location ? layout(new URL(first.location, to), files) : first;
    return asRewrite({ status: file || status >= 400 ? status : 404, file }, rule, WILDCARD.test(rule.path));
  }

  function byRules(url: URL, files: Files): HostAnswer {
    const plain = layout(url, files);
    let gate: Rule | undefined;
    for (const [rule] of index.candidates(unescaped(url.pathname))) {
      const values = valuesIn(url, rule);
      if (values && wouldLoop(rule, unescaped(url.pathname))) break;
      const target = values && rule.applies ? targetOf(rule, url, values) : undefined;
      if (target === undefined) continue;
      if (rule.needsLogin) gate ??= rule;
      else if (gate || rule.isForced || plain === NOT_FOUND) return applied(rule, target, url, files);
      else return plain;
    }
    return gate ? { status: 404, rule: gate } : plain;
  }

  return {
    names: ["netlify"],
    files: [redirects, headers, toml].flatMap((each) => each?.name ?? []),
    rules,
    headerPaths: headerRules.map((rule) => ({ ...rule, hasNoindex: rule.headers.some(isNoindex) })),
    problems: [...unusable.map((each) => dropped(each, "Netlify", each.why)), ...rules.flatMap(pitfallsOf)],
    unseen: [],
    answer(url, files) {
      const path = unescaped(url.pathname);
      const edgeFunction = edgeFunctionAt(path);
      if (edgeFunction) return handedTo("an edge function", edgeFunction);
      const answer = byRules(url, files);
      if (path.startsWith("/.netlify/") || (hasServer && answer === NOT_FOUND)) return handedTo("a function");
      const set = headersFor(headerIndex, path);
      const password = set.find(({ name }) => name === "basic-auth");
      return password ? { status: 401, rule: password.rule } : { ...answer, headers: set };
    },
  };
}

/** The folder that netlify.toml publishes, from the file's own. */
export function publishedBy({ values }: Config): string | undefined {
  const { base, publish } = { ...tableOf(values.build), ...tableOf(tableOf(values.context).production) };
  return textOf(publish) && `${textOf(base) ?? "."}/${publish}`;
}
