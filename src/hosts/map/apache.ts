// Apache's Redirect, RedirectMatch and RewriteRule, in .htaccess or in a server's configuration.

import { nearest } from "../../core/nearest.ts";
import { isRedirectStatus } from "../host.ts";
import {
  asRequested,
  type MapRule,
  NO_REDIRECT,
  type NotChecked,
  onlyPath,
  PATTERN,
  type Pair,
  pair,
  rewriteOf,
  underCondition,
  unreadable,
  type Written,
  withReach,
} from "./rule.ts";

const STATUS_WORDS = new Map(Object.entries({ permanent: 301, temp: 302, seeother: 303, gone: 410 }));
const REDIRECTS = ["redirect", "redirectmatch", "redirectpermanent", "redirecttemp"];
const INCOMPLETE = unreadable("it lacks its path or its target");
const BAD_FLAGS = unreadable("Apache refuses its flags, which are written as [R=301,L], with no space");
/** Rules inside these apply to some requests only, or where a module is missing. */
const NARROWING =
  /^<(?:(?:if|elseif|else|location|locationmatch|files|filesmatch|limit|limitexcept|ifdefine)[\s>]|ifmodule\s+"?!)/i;
const OWN_HOST = /^(?:https?|%\{REQUEST_SCHEME\}):\/\/%\{(?:HTTP_HOST|SERVER_NAME)\}(?=\/)/;
const VARIABLE = /(?<!\\)(?:[$%]\{|\$\d|%\d(?![\da-f]))/i;

/** A backslash at the end of a line joins the next to it. */
function directivesIn(text: string): Written[] {
  const directives: Written[] = [];
  let open: Written | undefined;
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    const directive: Written = open ?? { line: at + 1, text: "" };
    if (!open) directives.push(directive);
    directive.text += line.replace(/\\$/, "");
    open = line.endsWith("\\") ? directive : undefined;
  }
  return directives.map(({ line, text: written }) => ({ line, text: written.trim() }));
}

function wordsOf(text: string): string[] {
  const words = text.match(/"(?:\\.|[^"\\])*"|'[^']*'|(?:\\.|[^\s\\])+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith("#"));
  return words.slice(0, comment < 0 ? undefined : comment).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
}

function statusOf(word = ""): number | undefined {
  return /^\d{3}$/.test(word) ? Number(word) : STATUS_WORDS.get(word.toLowerCase());
}

function redirect(words: string[], isPattern: boolean): Pair | NotChecked {
  const status = statusOf(words[0]);
  const [from, to] = status === undefined ? words : words.slice(1);
  if (!isRedirectStatus(status ?? 302)) return NO_REDIRECT;
  if (!from || !to) return INCOMPLETE;
  if (!isPattern)
    return withReach(pair(asRequested(from), to), from.endsWith("/") && !/[/=]$|[?#]/.test(to) ? "joined" : "prefix");
  const only = onlyPath(from);
  return only ? withReach(pair(only.path || "/", only.fill(to), /\$\d/), only.reach) : PATTERN;
}

function flagsOf(written = ""): Map<string, string | undefined> {
  const flags = written.toLowerCase().match(/[^[\],\s]+/g) ?? [];
  return new Map(flags.map((flag) => flag.split("=") as [string, string | undefined]));
}

/** In .htaccess, a pattern and a relative target both start at `base`. */
function rewriteRule([pattern, target, written]: string[], base: string): Pair | NotChecked {
  if (!pattern || !target) return INCOMPLETE;
  const flags = flagsOf(written);
  // Anything that starts with a letter is left to Apache, whose list of flags grows.
  if (written && (!/^\[.*\]$/.test(written) || [...flags.keys()].some((flag) => !/^[a-z]/.test(flag))))
    return BAD_FLAGS;
  const has = (...names: string[]): boolean => names.some((name) => flags.has(name));
  const status = statusOf(flags.get("r") ?? flags.get("redirect")) ?? 302;
  const isRedirect = has("r", "redirect") || /^https?\\?:/.test(target);
  const isRefusal = has("f", "forbidden", "g", "gone") || !isRedirectStatus(status);
  if (isRefusal || target === "-") return NO_REDIRECT;
  const only = onlyPath(pattern);
  const from = only && (/^\^\\?\/(?!\?)/.test(pattern) ? only.path : base + only.path.replace(/^\//, ""));
  if (!isRedirect || has("p", "proxy")) return rewriteOf(from, target);
  if (!only || !from) return PATTERN;
  const to = only.fill(target).replace(OWN_HOST, "").replace(/\?$/, "");
  if (VARIABLE.test(to)) return pair(from, to, VARIABLE);
  const plain = to.replace(/\\(.)/g, "$1");
  return withReach(pair(from, /^(?:\/|https?:)/.test(plain) ? plain : base + plain), only.reach);
}

export function apacheRules(text: string): MapRule[] {
  const directives = directivesIn(text).map((written) => ({ ...written, words: wordsOf(written.text) }));
  const base =
    directives.find(({ words }) => /^RewriteBase$/i.test(words[0] ?? ""))?.words[1]?.replace(/\/?$/, "/") ?? "/";
  const rules: MapRule[] = [];
  /** For each open section, whether it or one around it is narrowing. */
  const sections: boolean[] = [];
  let hasCondition = false;
  for (const { words, ...written } of directives) {
    const [name, rest] = [words[0]?.toLowerCase() ?? "", words.slice(1)];
    if (name.startsWith("</")) sections.pop();
    else if (name.startsWith("<")) sections.push(sections.at(-1) || NARROWING.test(written.text));
    if (name === "rewritecond") hasCondition = true;
    const isRewrite = name === "rewriterule";
    if (!isRewrite && !REDIRECTS.includes(name)) {
      const meant = name !== "rewritebase" && nearest(name, [...REDIRECTS, "rewriterule"], 2);
      if (meant) rules.push({ ...written, ...unreadable("its directive seems to be misspelt") });
      continue;
    }
    const rule = isRewrite ? rewriteRule(rest, base) : redirect(rest, name === "redirectmatch");
    const isConditional = sections.at(-1) || (isRewrite && hasCondition);
    rules.push({ ...written, ...(isConditional ? underCondition(rule) : rule) });
    // A chained rule is the next one's condition.
    if (isRewrite) hasCondition = ["c", "chain"].some((flag) => flagsOf(rest[2]).has(flag));
  }
  return rules;
}
