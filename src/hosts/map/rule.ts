// A rule of a server's configuration, as a row of a map of redirects.

import { unescaped } from "../../core/url.ts";
import { regExpOf } from "../rule-index.ts";

export interface Written {
  line: number;
  text: string;
  /** The host names of the server that it is in, where the file gives them. */
  hosts?: string[];
}

export interface NotChecked {
  kind: "setAside" | "unjudged";
  why: string;
  /** It does redirect some URLs, which go unchecked. */
  isSample?: true;
  /** For a rewrite of one URL, that URL. */
  rewritten?: string;
}

export interface Pair {
  from: string;
  to: string;
  /**
   * What the rule takes beside that URL. "slash": the same with a final slash. "prefix": all that go on from it. "joined":
   * those too, whose rest it puts on its target with no slash. "folder": the URL of the folder whose index file it names.
   * "glob": less than its writer seems to mean.
   */
  reach?: "slash" | "prefix" | "joined" | "folder" | "glob";
}

export type MapRule = Written & (Pair | NotChecked);

export const PATTERN: NotChecked = { kind: "setAside", why: "it is a pattern, not a URL", isSample: true };
export const CONDITIONAL: NotChecked = { kind: "setAside", why: "it applies only under a condition", isSample: true };
export const NO_REDIRECT: NotChecked = { kind: "setAside", why: "it rewrites or refuses, and does not redirect" };
const VARIABLE: NotChecked = { kind: "setAside", why: "its target depends on a variable", isSample: true };

export function unreadable(why: string): NotChecked {
  return { kind: "unjudged", why };
}

/** A pattern whose `target` takes a part of the path serves many URLs, and none of those is seen. */
export function rewriteOf(path: string | undefined, target = ""): NotChecked {
  if (path) return { ...NO_REDIRECT, rewritten: path };
  return /\$\d/.test(target) ? { ...NO_REDIRECT, isSample: true } : NO_REDIRECT;
}

export function underCondition(rule: Pair | NotChecked): NotChecked {
  return "why" in rule && rule.why === NO_REDIRECT.why ? NO_REDIRECT : CONDITIONAL;
}

/** `variable` finds what the server would still have to fill in. */
export function pair(from: string, to: string, variable?: RegExp): Pair | NotChecked {
  if (variable?.test(to)) return VARIABLE;
  return { from: from.replace(/[\s#]/g, encodeURIComponent), to: to.replace(/\s/g, encodeURIComponent) };
}

/** A wildcard or a regular expression in a path that is taken as text. */
const GLOB = /\/\*(?:\.\w+)?$|\.[*+]|\$$/;

export function onServer(rule: MapRule): MapRule {
  if (!("from" in rule)) return rule;
  if (GLOB.test(rule.from)) return { ...rule, reach: "glob" };
  return /\/index\.\w+$/.test(rule.from) ? { ...rule, reach: "folder" } : rule;
}

/** No URL in use goes on from the name of a file. */
export function withReach(rule: Pair | NotChecked, reach: Pair["reach"]): Pair | NotChecked {
  return reach && "from" in rule && !/\.\w+$/.test(rule.from) ? { ...rule, reach } : rule;
}

/** For a rule that is matched against the decoded path. An escape or a query in it is left, since such a rule is a mistake. */
export function asRequested(path: string): string {
  return path.replace(/%(?![\da-f]{2})|\?$/gi, encodeURIComponent);
}

const OPTIONAL_SLASH = /(?:\\?\/[?*]|\((?:\?:)?\\?\/(?:\)\?|\?\)|\|\)))$/;
const OPTIONAL_QUERY = /\((?:\?:)?\\\?\.\*\)\?$/;
/** One character or bracket of a pattern with no choice in it. The groups hold a byte, an escaped character and a dot. */
const PLAIN_PART = /\\x([\da-f]{2})|\\([^a-z\d])|\[(\.)\]|\(\?:|[()]/gi;

/**
 * The one path that a regular expression stands for, with or without a final slash, and a function that fills in $1.
 * A dot with no backslash is taken for a dot, and a ? before `name=` for the start of a query, as their writer meant them.
 */
export function onlyPath(
  pattern: string,
): ({ path: string; fill(target: string): string } & Pick<Pair, "reach">) | undefined {
  const [, whole] = /^(?:\(\?i\))?\^(.*)\$$/s.exec(pattern) ?? [];
  const body = whole
    ?.replace(OPTIONAL_QUERY, "")
    .replace(/(?<=\w)\?(?=\w+=)/, "\\?")
    .replace(/^\\?\/\?(?=.)/, "/");
  const text = body?.replace(OPTIONAL_SLASH, "");
  if (text === undefined || /[\\*+?|[\]{}^$]/.test(text.replace(PLAIN_PART, ""))) return undefined;
  const path = text.replace(PLAIN_PART, (_, hex, escaped, dot) => (hex ? `%${hex}` : (escaped ?? dot ?? "")));
  const groups = regExpOf(`^${body}$`)?.exec(unescaped(path));
  return {
    path: asRequested(path),
    reach: text === body ? undefined : body?.endsWith("/*") ? "glob" : "slash",
    fill: (target) => target.replace(/\$(\d)/g, (all, at) => (groups ? (groups[Number(at)] ?? "") : all)),
  };
}
