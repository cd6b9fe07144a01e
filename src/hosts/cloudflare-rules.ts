// Cloudflare's grammar for _redirects and _headers, which Pages and Workers share. It is stricter than Netlify's.

import type { RulePlace } from "../core/hosts.ts";
import { figure, quote } from "../core/text.ts";
import { linesOf, type TextFile } from "./config.ts";
import { dropped, type HostRule, type RuleHeader, type RuleProblem } from "./host.ts";
import { escapeRegExp, regExpOf } from "./rule-index.ts";

export interface CloudflareRedirect extends HostRule {
  from: string;
}

export interface CloudflareHeaders extends RulePlace {
  /** A path, or an https URL. */
  path: string;
  set: RuleHeader[];
  unset: string[];
}

export interface Read<Rule> {
  rules: Rule[];
  problems: RuleProblem[];
}

export const MOST_STATIC_RULES = 2000;
/** `dynamic` counts every rule from the first one with a wildcard on. */
const LIMITS = { lineChars: 2000, static: MOST_STATIC_RULES, dynamic: 100, headers: 100 };
const STATUSES = [200, 301, 302, 303, 307, 308];
export const WILDCARD = /\*|:[A-Za-z]\w*/;
/** A rule wins over a file here, so a pattern that led to the folder would hide all the files in it. */
const FALLBACK = "Remove it. For an app's routes, have no 404.html on Pages, or set not_found_handling on Workers";
const TWO_SPLATS = "a pattern can have only one *, and no placeholder whose name starts with that of an earlier one";

/** A path or an https URL, with the escapes that a URL has. Undefined for anything else. */
function normalised(written: string, { keepsQuery }: { keepsQuery: boolean }): string | undefined {
  const [, host, rest = written] = /^https:\/\/+([^/]+)\/?(.*)/s.exec(written) ?? [];
  const url = host || rest.startsWith("/") ? URL.parse(`path://host${rest.replace(/^\/?/, "/")}`) : null;
  return url ? (host ? `https://${host}` : "") + url.pathname + (keepsQuery ? url.search + url.hash : "") : undefined;
}

/** Undefined where a name is used twice, as Cloudflare finds :a in a later :ab. In a host name, a placeholder stops at a dot. */
export function patternOf(rule: string): RegExp | undefined {
  const hostEnd = rule.startsWith("https://") ? rule.indexOf("/", "https://".length) : 0;
  const source = rule.replace(/\*|:([A-Za-z]\w*)|[^*:]+/g, (text, name, at) =>
    text === "*" ? "(?<splat>.*)" : name ? `(?<${name}>[^/${at < hostEnd ? "." : ""}]+)` : escapeRegExp(text),
  );
  const names = rule.match(new RegExp(WILDCARD, "g")) ?? [];
  return names.some((name, at) => names.slice(0, at).some((earlier) => name.startsWith(earlier)))
    ? undefined
    : regExpOf(`^${source}$`);
}

function whyInvalid(from: string, to: string | undefined, status: string, handlesHtml: boolean): string | false {
  if (to === undefined) return "its target starts with neither / nor https://";
  if (!STATUSES.includes(Number(status))) return `its status, ${quote(status)}, is not 200, 301, 302, 303, 307 or 308`;
  const isLocal = to.startsWith("/");
  if (isLocal && /\/index(?:.html)?$/.test(to) && (from.endsWith("/*") || (from.endsWith("/") && handlesHtml)))
    return `it leads to an index.html, whose own redirect would start it again. ${from.endsWith("*") && status === "200" ? FALLBACK : "Name the folder instead"}`;
  return false;
}

export function cloudflareRedirects(
  file: TextFile,
  { handlesHtml }: { handlesHtml: boolean },
): Read<CloudflareRedirect> {
  const read: Read<CloudflareRedirect> = { rules: [], problems: [] };
  const byPath = new Map<string, { line: number; result: string }>();
  const counts = { static: 0, dynamic: 0 };
  const add = (text: string, place: RulePlace): string | undefined => {
    const words = text.replace(/\s#.*/s, "").trim().split(/\s+/);
    const [written = "", target = "", status] = words;
    if (text.length > LIMITS.lineChars) return `it is over ${figure(LIMITS.lineChars)} characters long`;
    if (words.length < 2 || words.length > 3) return "a line holds a path, a target, a status and nothing else";
    if (/^https:\/\/+[^/]/.test(written)) return "it starts with a full URL, and only paths are matched";
    const from = normalised(written.replace(/^\/?/, "/"), { keepsQuery: false }) ?? "";
    const kind = counts.dynamic > 0 || WILDCARD.test(from) ? "dynamic" : "static";
    if (++counts[kind] > LIMITS[kind])
      return kind === "static"
        ? `it is past the limit of ${figure(LIMITS.static)} rules`
        : `only ${LIMITS.dynamic} rules are read from the first one with a wildcard on. Put those with none first`;
    const to = normalised(target, { keepsQuery: true });
    const why = whyInvalid(from, to, status ?? "302", handlesHtml);
    if (why || to === undefined) return why || undefined;
    const [earlier, result] = [byPath.get(from), `${to} ${status}`];
    if (earlier) return earlier.result === result ? undefined : `line ${earlier.line} has the same path`;
    byPath.set(from, { line: place.line, result });
    if (status === "200" && !to.startsWith("/")) return "a 200 can only serve a path of this site";
    if (kind === "dynamic" && !patternOf(from)) return TWO_SPLATS;
    if (written.includes("?")) {
      const message = `Cloudflare ignores the query in ${quote(written)}, so the rule takes every request for ${from}`;
      read.problems.push({
        cause: "query",
        rule: place,
        message,
        fix: "Match a query by a redirect rule in the dashboard, or in a function.",
      });
    }
    read.rules.push({ ...place, from, to, status: Number(status ?? 302), hasDefaultStatus: status === undefined });
    return undefined;
  };
  for (const { text, ...place } of linesOf(file)) {
    const why = add(text, place);
    if (why) read.problems.push(dropped(place, "Cloudflare", why));
  }
  return read;
}

/** Of two rules for one path, the later takes the earlier one's place. */
export function cloudflareHeaders(file: TextFile): Read<CloudflareHeaders> {
  const [blocks, problems]: [CloudflareHeaders[], RuleProblem[]] = [[], []];
  const drop = (place: RulePlace, why: string, fix?: string): undefined =>
    void problems.push(dropped(place, "Cloudflare", why, fix));
  const isUsed = ({ set, unset }: CloudflareHeaders): boolean => set.length + unset.length > 0;
  let [current, used] = [undefined as CloudflareHeaders | undefined, 0];
  for (const { text, ...place } of linesOf(file)) {
    const [, name = "", value] = /^([^:]*):\s*(.*)$/s.exec(text) ?? [];
    if (text.length > LIMITS.lineChars) drop(place, `it is over ${figure(LIMITS.lineChars)} characters long`);
    else if (/^(?:\/|\S+:\/\/)/.test(text)) {
      const isFull = used >= LIMITS.headers;
      if (current && isUsed(current)) used++;
      const path = normalised(text, { keepsQuery: false });
      const why =
        (isFull && `it is past the limit of ${LIMITS.headers} rules`) ||
        ((!path || /^https:\/\/[^/]*:\d+\//.test(path)) && "it is neither a path nor an https URL with no port") ||
        (!patternOf(path ?? "") && TWO_SPLATS);
      current = why ? drop(place, why) : { ...place, path: path ?? "", set: [], unset: [] };
      if (current) blocks.push(current);
    } else if (!current) {
      if (blocks.length + problems.length === 0) drop(place, "no path stands above this header");
    } else if (value === undefined && text.startsWith("! ")) current.unset.push(text.slice(2).toLowerCase());
    else if (!value || !/^\S+$/.test(name.trim())) drop(place, "it is neither a path nor a header");
    else current.set.push({ name: name.trim().toLowerCase(), value, rule: place });
  }
  const byPath = new Map<string, CloudflareHeaders>();
  for (const block of blocks.filter(isUsed)) {
    const earlier = byPath.get(block.path);
    if (earlier) drop(earlier, `line ${block.line} has the same path`, "Put the headers of both under one path.");
    byPath.set(block.path, block);
  }
  return { rules: [...byPath.values()], problems };
}
