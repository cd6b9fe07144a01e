// Tells a file of redirect rules from a list, and reads it by its own grammar.

import type { RuleFormat } from "../../url-list/row.ts";
import { type Config, listOf, readJson, readToml, type TextFile, tableOf, textOf } from "../config.ts";
import { isRedirectStatus } from "../host.ts";
import {
  isUnreadable,
  type NetlifyRedirect,
  redirectsInFile,
  redirectsInToml,
  type Unreadable,
} from "../netlify-rules.ts";
import { apacheRules } from "./apache.ts";
import { nginxRules } from "./nginx.ts";
import {
  CONDITIONAL,
  type MapRule,
  NO_REDIRECT,
  type NotChecked,
  onlyPath,
  onServer,
  PATTERN,
  type Pair,
  pair,
  rewriteOf,
  unreadable,
  withReach,
} from "./rule.ts";

const BY_NAME: [RegExp, RuleFormat][] = [
  [/(?:^|[\\/])_redirects(?:\.txt)?$/, "_redirects"],
  [/\.toml$/, "netlify.toml"],
  [/vercel\.json$/, "vercel.json"],
  [/htaccess(?:\.txt)?$/, "Apache"],
];

/** Each is tried on every line of the file's start. */
const BY_LINE: [RegExp, RuleFormat][] = [
  [/^(?:\{.*)?"(?:redirects|rewrites|routes)"\s*:/, "vercel.json"],
  [/^\[\[ ?redirects ?\]\]/, "netlify.toml"],
  [/^(?:<IfModule|<VirtualHost|Rewrite(?:Rule|Engine|Cond|Base)|RedirectMatch|ErrorDocument)\s/i, "Apache"],
  [/^Redirect(?:Permanent|Temp)?\s+(?:\w+\s+)?["']?\//i, "Apache"],
  [/^(?:map\s+["']?\$|(?:server\s*|location\s.*)\{|rewrite\s.*;)/, "nginx"],
  [/^(?:[/~]\S*|["'][/~][^"']*["'])\s+["']?(?:\/|https?:|\$)[^\s;]*\s*;\s*(?:#|$)/, "nginx"],
];

/** With tabs alone, such a line could be a table's, whose third column is something else. */
const WITH_STATUS = /^[^\s,;]+(?:\s+[^\s,;]+)*?\s*(?: \d{3}|\s\d{3}!)(?:\s|$)/;

/** Undefined for anything but a file of rules. `sample` is the start of the file. */
export function ruleFormatOf(name: string, sample: string): RuleFormat | undefined {
  const lines = sample
    .split(/[\r\n]/)
    .map((line) => line.trim().slice(0, 2000))
    .filter((line) => line && !line.startsWith("#"));
  const [, format] =
    BY_NAME.find(([pattern]) => pattern.test(name)) ??
    BY_LINE.find(([pattern]) => lines.some((line) => pattern.test(line))) ??
    [];
  const isRedirectsFile =
    lines.every((line) => /^(?:\/|https?:\/\/)/.test(line)) && lines.some((line) => WITH_STATUS.test(line));
  return format ?? (isRedirectsFile ? "_redirects" : undefined);
}

function fromNetlify(rule: NetlifyRedirect | Unreadable): Pair | NotChecked {
  if (isUnreadable(rule)) return unreadable(rule.why);
  const { from, to, status = 301, query, conditions } = rule;
  const wider = query.length + conditions.size > 0 ? CONDITIONAL : /\*|\/:/.test(from) ? PATTERN : undefined;
  if (isRedirectStatus(status)) return wider ?? pair(from, to);
  return rewriteOf(status === 200 && !wider ? from : undefined);
}

function netlifyRules(rules: (NetlifyRedirect | Unreadable)[], { text }: TextFile): MapRule[] {
  const lines = text.split("\n");
  return rules.map((rule) => ({
    line: rule.line,
    text: isUnreadable(rule) ? (lines[rule.line - 1]?.trim() ?? "") : `${rule.from} ${rule.to}`,
    ...fromNetlify(rule),
  }));
}

const VERCEL_SYNTAX = /(?<!\\)[:(){}*+?]/;

function fromVercel(key: string, entry: unknown): Pair | NotChecked | undefined {
  const {
    source,
    destination,
    src = source,
    dest = destination,
    headers,
    status,
    has,
    missing,
    handle,
  } = tableOf(entry);
  const location = textOf(tableOf(headers).Location ?? tableOf(headers).location);
  if (handle) return undefined;
  const [from, to] = [textOf(src), location ?? textOf(dest)];
  if (key === "rewrites") return rewriteOf(has || missing || VERCEL_SYNTAX.test(from ?? "") ? undefined : from);
  if (key === "routes" && !(location && isRedirectStatus(Number(status)))) return NO_REDIRECT;
  if (!from || !to) return unreadable("it lacks its source or its destination");
  if (has || missing) return CONDITIONAL;
  if (key === "routes") {
    const only = onlyPath(`^${from.replace(/^\^|\$$/g, "")}$`);
    return only ? withReach(pair(only.path, only.fill(to), /\$\w/), only.reach) : PATTERN;
  }
  const path = from.replace(/(?:\{\/\}\?|\(\/\)\?|\(\/\?\))$/, "");
  return VERCEL_SYNTAX.test(path)
    ? PATTERN
    : withReach(pair(path.replace(/\\(.)/g, "$1"), to), path === from ? undefined : "slash");
}

function vercelRules({ values, placeOf }: Config): MapRule[] {
  const rules = ["routes", "redirects", "rewrites"].flatMap((key) =>
    listOf(values[key]).flatMap((entry, at) => {
      const [rule, { source, src }] = [fromVercel(key, entry), tableOf(entry)];
      return rule ? { line: placeOf(key, at).line, text: textOf(source ?? src) ?? "", ...rule } : [];
    }),
  );
  return rules.sort((a, b) => a.line - b.line);
}

export function readRules(format: RuleFormat, file: TextFile): MapRule[] {
  const readers: Record<RuleFormat, () => MapRule[]> = {
    _redirects: () => netlifyRules(redirectsInFile(file), file),
    "netlify.toml": () => netlifyRules(redirectsInToml(readToml(file)), file),
    "vercel.json": () => vercelRules(readJson(file, { isLenient: true })),
    nginx: () => nginxRules(file.text).map(onServer),
    Apache: () => apacheRules(file.text).map(onServer),
  };
  return readers[format]();
}
