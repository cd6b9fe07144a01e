// Netlify's grammar: _redirects, _headers, and the same rules in netlify.toml.

import type { RulePlace } from "../core/hosts.ts";
import { quote } from "../core/text.ts";
import { type Config, linesOf, listOf, type Table, type TextFile, tableOf, textOf } from "./config.ts";
import type { RuleHeader } from "./host.ts";

export interface NetlifyRedirect extends RulePlace {
  from: string;
  to: string;
  /** Undefined where none is written. */
  status: number | undefined;
  isForced: boolean;
  /** The parameters that the request must have. A value that starts with a colon is a placeholder. */
  query: [name: string, value: string][];
  /** By name in lower case, such as country. */
  conditions: Map<string, string[]>;
}

export interface NetlifyHeaders extends RulePlace {
  path: string;
  headers: RuleHeader[];
}

/** A rule that Netlify cannot use. */
export interface Unreadable extends RulePlace {
  why: string;
}

const TARGET = /^(?:\/|https?:\/\/)/;

function checked(rule: Omit<NetlifyRedirect, "to"> & { to: string | undefined }): NetlifyRedirect | Unreadable {
  const { file, line, from, status } = rule;
  const isForward = from.endsWith("/*") && status !== undefined && status >= 200 && status < 300;
  const to = rule.to ?? (isForward ? from.replace(/\*$/, ":splat") : undefined);
  const why =
    (!TARGET.test(from) && `its path, ${quote(from)}, does not start with /`) ||
    (from.includes("?") &&
      "its path has a query, which Netlify takes only after the path, as in /a id=:id /b. Cloudflare ignores it, and matches the path alone") ||
    (from.includes("#") && "its path has a fragment, which is never sent to a server") ||
    (from.startsWith("/.netlify") && "paths under /.netlify are reserved") ||
    (status !== undefined && !(status >= 200 && status < 600) && "its status is not a number from 200 to 599");
  if (why) return { file, line, why };
  return to ? { ...rule, to } : { file, line, why: "it has no target that starts with / or https://" };
}

function pairOf(word: string): [string, string] {
  const [name = "", value = ""] = word.split("=");
  return [name, value];
}

function conditionsOf(pairs: [string, unknown][]): NetlifyRedirect["conditions"] {
  const valuesOf = (value: unknown): string[] =>
    listOf(value)
      .join()
      .toLowerCase()
      .split(/\s*,\s*/);
  // `Sign` is an option of a proxy, and no condition.
  return new Map(
    pairs.filter(([name]) => name !== "Sign").map(([name, value]) => [name.toLowerCase(), valuesOf(value)]),
  );
}

function fromLine({ file, line, text }: RulePlace & { text: string }): NetlifyRedirect | Unreadable {
  const [from = "", ...words] = text.replace(/\s#.*/s, "").trim().split(/\s+/);
  const startsWithStatus = /^\d/.test(words[0] ?? "");
  const at = startsWithStatus ? -1 : words.findIndex((word) => TARGET.test(word));
  const [status, ...conditions] = at >= 0 || startsWithStatus ? words.slice(at + 1) : [];
  const stray = [...words.slice(0, Math.max(at, 0)), ...conditions].find((word) => !/.=/.test(word));
  if (stray && TARGET.test(from) && /^\d/.test(status ?? "0"))
    return {
      file,
      line,
      why: `${quote(stray)} is taken for a condition that no request meets. Write a space in a path as %20, and one rule on a line`,
    };
  return checked({
    file,
    line,
    from,
    to: words[at],
    status: status === undefined ? undefined : Number.parseInt(status, 10),
    isForced: status?.endsWith("!") ?? false,
    query: words.slice(0, Math.max(at, 0)).map(pairOf),
    conditions: conditionsOf(conditions.map(pairOf)),
  });
}

function fromTable(table: Table, place: RulePlace): NetlifyRedirect | Unreadable {
  const { origin, from = origin, destination, to = destination, parameters, params = parameters } = table;
  return checked({
    ...place,
    from: textOf(from) ?? "",
    to: textOf(to),
    status: table.status === undefined ? undefined : Number.parseInt(String(table.status), 10),
    isForced: table.force === true,
    query: Object.entries(tableOf(table.query ?? params)).map(([name, value]) => [name, String(value)]),
    conditions: conditionsOf(Object.entries(tableOf(table.conditions))),
  });
}

export function redirectsInFile(file: TextFile): (NetlifyRedirect | Unreadable)[] {
  return linesOf(file).map(fromLine);
}

/** Reads each table in an array of them. The production context's array replaces the general one. */
function tablesIn<Rule>(
  { values, placeOf }: Config,
  key: "redirects" | "headers",
  read: (table: Table, placeOf: (...field: string[]) => RulePlace) => Rule,
): (Rule | Unreadable)[] {
  const own = tableOf(tableOf(values.context).production)[key];
  const [path, singular] = [own ? `context.production.${key}` : key, key.slice(0, -1)];
  return [
    ...listOf(values[singular]).map((_, at) => ({ ...placeOf(singular, at), why: `its table must be [[${key}]]` })),
    ...(own && values[key] ? [{ ...placeOf(key, 0), why: `[[${path}]] replaces every [[${key}]]` }] : []),
    ...listOf(own ?? values[key]).map((table, at) => read(tableOf(table), (...field) => placeOf(path, at, ...field))),
  ];
}

export function redirectsInToml(config: Config): (NetlifyRedirect | Unreadable)[] {
  return tablesIn(config, "redirects", (table, placeOf) => fromTable(table, placeOf()));
}

export function headersInFile(source: TextFile): (NetlifyHeaders | Unreadable)[] {
  const rules: (NetlifyHeaders | Unreadable)[] = [];
  let current: NetlifyHeaders | undefined;
  for (const { text, ...place } of linesOf(source)) {
    const [, name, value] = /^([^:]+):\s*(.+)$/s.exec(text) ?? [];
    if (TARGET.test(text)) {
      current = { ...place, path: text, headers: [] };
      rules.push(text.startsWith("/") ? current : { ...place, why: "headers are set by path, not by a full URL" });
    } else if (!name || !value) rules.push({ ...place, why: "it is neither a path nor a header" });
    else if (!current) rules.push({ ...place, why: "no path stands above this header" });
    else current.headers.push({ name: name.trim().toLowerCase(), value, rule: place });
  }
  return rules;
}

export function headersInToml(config: Config): (NetlifyHeaders | Unreadable)[] {
  return tablesIn(config, "headers", (table, placeOf) => {
    const place = placeOf();
    const headers = Object.entries(tableOf(table.values)).map(([name, value]) => ({
      name: name.trim().toLowerCase(),
      value: listOf(value)
        .join()
        .trim()
        .replace(/\s*,\s*/g, ", "),
      rule: placeOf(name),
    }));
    const path = textOf(table.for)?.trim();
    if (!path) return { ...place, why: 'it has no "for"' };
    if (headers.length === 0) return { ...place, why: "it has no [headers.values] with a header in it" };
    const [unquoted] =
      Object.entries(tableOf(table.values)).find(([, value]) =>
        listOf(value).some((each) => typeof each !== "string"),
      ) ?? [];
    if (unquoted !== undefined)
      return { ...placeOf(unquoted), why: `the value of ${quote(unquoted)} is not in quotes` };
    return { ...place, path, headers };
  });
}

export function isUnreadable(rule: object): rule is Unreadable {
  return "why" in rule;
}
