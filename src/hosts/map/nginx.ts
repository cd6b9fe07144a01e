// nginx's map, rewrite and return, in a whole configuration or in a file that a map includes.

import { groupBy } from "../../core/collections.ts";
import { isRedirectStatus } from "../host.ts";
import { type Statement, statementsIn } from "../nginx-grammar.ts";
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
  withReach,
} from "./rule.ts";

/** The files that come with nginx or with Certbot, which hold no redirect. */
const STOCK_FILE = /mime\.types$|_params$|fastcgi[\w-]*\.conf$|ssl|snakeoil|modules-enabled/;
const INCLUDED: NotChecked = { kind: "setAside", why: "it includes a file, which is not opened", isSample: true };
const VALUE = "\0";

/** The request's own host and query are left out of the target, since the old URL is asked for with no query. */
function moved(from: string, target: string, isSurelyUrl = true): Pair | NotChecked {
  const to = target
    .replace(/^(?:https?|\$scheme):\/\/\$(?:host|http_host|server_name)(?=\/)/, "")
    .replace(/(?:\$is_args|\?)?(?:\$args|\$query_string)$|\?$/, "");
  if (/^(?:\/|https?:|\$)/.test(to)) return pair(from, to, /\$[\w{]/);
  // A map may also give a flag or a name.
  return isSurelyUrl || /[/.]/.test(to) ? unreadable("its target starts with neither / nor https://") : NO_REDIRECT;
}

function byPattern(pattern: string, target: string, isSurelyUrl = true): Pair | NotChecked {
  const only = onlyPath(pattern);
  return only ? withReach(moved(only.path || "/", only.fill(target), isSurelyUrl), only.reach) : PATTERN;
}

/** `template` is the redirect's target that the map's value goes into, with VALUE in its place. */
function mapEntry({ words, isEnded }: Statement, template = VALUE): Pair | NotChecked | undefined {
  const [key = "", value] = words;
  const target = value && template.replace(VALUE, () => value);
  if (key === "include") return INCLUDED;
  if (key === "default" && /^(?:\/|https?:)/.test(target ?? "") && value) return PATTERN;
  if (["default", "hostnames", "volatile"].includes(key)) return undefined;
  if (target === undefined || words.length > 2 || !isEnded)
    return unreadable("a map's line holds an old URL, a new one and a semicolon");
  return key.startsWith("~") ? byPattern(key.replace(/^~\*?/, ""), target, false) : moved(key, target, false);
}

function byLocation(location: string[] | undefined, target: string): Pair | NotChecked {
  const [, modifier = "", path = ""] = /^(=|~\*?|\^~)? ?(.*)/s.exec(location?.slice(1).join(" ") ?? "") ?? [];
  if (modifier.startsWith("~")) return byPattern(path, target);
  if (modifier === "=") return moved(asRequested(path), target);
  return /^\/./.test(path) ? withReach(moved(asRequested(path), target), "prefix") : PATTERN;
}

function returned([, status = "", target = status]: string[], location: string[] | undefined): Pair | NotChecked {
  return /^\d+$/.test(status) && !isRedirectStatus(Number(status)) ? NO_REDIRECT : byLocation(location, target);
}

function isRedirectingRewrite([name, , target = "", flag]: string[]): boolean {
  return name === "rewrite" && (flag === "permanent" || flag === "redirect" || /^(?:https?|\$scheme):/.test(target));
}

function targetOf([name, second = "", third = ""]: string[]): string {
  return (name === "return" ? third || second : third).replace(/\$\{(\w+)\}(?!\w)/g, "$$$1");
}

/** By the variable of each map of URLs, the target of the first redirect that uses it. */
function templatesIn(statements: readonly Statement[]): Map<string, string> {
  const maps = statements
    .map(({ within }) => within.at(-1) ?? [])
    .filter(([kind, key = ""]) => kind === "map" && /uri/.test(key));
  const names = new Set(maps.map(([, , name]) => name));
  const targets = statements.filter(isRedirecting).map(({ words }) => targetOf(words));
  return new Map(
    targets
      .toReversed()
      .flatMap((target) =>
        [...target.matchAll(/\$\w+/g)]
          .filter(([name]) => names.has(name))
          .map(({ 0: name, index }): [string, string] => [
            name,
            target.slice(0, index) + VALUE + target.slice(index + name.length),
          ]),
      ),
  );
}

function isRedirecting({ words }: Statement): boolean {
  return words[0] === "return" || isRedirectingRewrite(words);
}

function ruleOf(statement: Statement, templates: ReadonlyMap<string, string>): Pair | NotChecked | undefined {
  const { words, within } = statement;
  const [name = "", pattern = "", target = ""] = words;
  const block = within.at(-1);
  if (block?.[0] === "map")
    return /uri/.test(block[1] ?? "") ? mapEntry(statement, templates.get(block[2] ?? "")) : undefined;
  if (!block && /^[/~]/.test(name)) return mapEntry(statement);
  if (name === "include") return STOCK_FILE.test(pattern) ? undefined : INCLUDED;
  // A target that is one variable, or has a map's, only carries out that map.
  const hasMap = targetOf(words)
    .match(/\$\w+/g)
    ?.some((each) => templates.has(each));
  if (hasMap || /^\$\w+(?:\$is_args\$args)?$/.test(target) || (name !== "return" && name !== "rewrite"))
    return undefined;
  if (words.length > (name === "rewrite" ? 4 : 3))
    return unreadable("it runs on into the next, as where a semicolon is missing");
  const isRedirect = isRedirectingRewrite(words);
  const location = within.findLast(([kind]) => kind === "location");
  const takesAll = location && /^\^?(?:(?:\.\*|\(\.\*\))\$?)?$/.test(pattern);
  const redirected = takesAll && !/\$\d/.test(target) ? byLocation(location, target) : byPattern(pattern, target);
  const rule =
    name === "return"
      ? returned(words, location)
      : isRedirect
        ? redirected
        : rewriteOf(onlyPath(pattern)?.path, target);
  return block?.[0] === "if" ? underCondition(rule) : rule;
}

/** The blocks whose rules redirect no visitor: internal locations, and maps that the file's servers use for no redirect. */
function idleBlocks(statements: readonly Statement[]): (block: string[]) => boolean {
  const internal = new Set(
    statements.filter(({ words }) => words[0] === "internal").map(({ within }) => within.at(-1)),
  );
  const hasServer = statements.some(({ within }) => within.some(([kind]) => kind === "server"));
  const redirecting = statements.filter(isRedirecting);
  const used = new Set(redirecting.flatMap(({ text }) => text.replaceAll("${", "$").match(/\$\w+/g) ?? []));
  return (block) => internal.has(block) || (block[0] === "map" && hasServer && !used.has(block[2] ?? ""));
}

export function nginxRules(text: string): MapRule[] {
  const statements = statementsIn(text);
  const [isIdle, templates] = [idleBlocks(statements), templatesIn(statements)];
  const named = groupBy(
    statements.filter(({ words }) => words[0] === "server_name"),
    ({ within }) => within.at(-1),
  );
  return statements.flatMap((statement) => {
    const [rule, block] = [ruleOf(statement, templates), statement.within.at(-1)];
    const hosts = named
      .get(statement.within.find(([kind]) => kind === "server"))
      ?.flatMap(({ words }) => words.slice(1));
    return rule
      ? {
          line: statement.line,
          text: block?.[0] === "location" ? `${block.join(" ")} { ${statement.text} }` : statement.text,
          ...(hosts && { hosts }),
          ...(statement.within.some(isIdle) ? NO_REDIRECT : rule),
        }
      : [];
  });
}

/** Whether a `server_name` takes this host. A regular expression and the name of a default server may take any. */
export function takesHost(name: string, hostname: string): boolean {
  if (name === "_" || name.startsWith("~")) return true;
  const [, start, fixed = "", end] = /^(\*?\.)?(.*?)(\.\*)?$/.exec(name.toLowerCase()) ?? [];
  if (end) return hostname.startsWith(`${fixed}.`);
  return (start !== "*." && hostname === fixed) || (start !== undefined && hostname.endsWith(`.${fixed}`));
}
