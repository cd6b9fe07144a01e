// Detects action links, which change state when a logged-in visitor follows them. Doubtful links count as actions:
// a false positive only leaves a page unchecked and reported, while a missed action would be carried out.

import { unescaped } from "../core/url.ts";

const LOG_OUT =
  /^(?:(?:my|do)?(?:log|sign)(?:me)?(?:out|off)|abmelden|ausloggen|d[eé]connexion|cerrarsesi[oó]n|uitloggen)$/;
/** Verbs that mark an action alone or with one other word, as in /delete and /delete-account. */
const DELETE_VERB = /^(?:del|delete|destroy|remove|purge|unsubscribe|deactivate|revoke)$/;
/** Verbs that mark an action only when alone, since they are ordinary words too. */
const CHANGE_VERB =
  /^(?:cancel|trash|untrash|clear|empty|reset|flush|(?:un)?(?:approve|publish|follow|like|block|ban|lock|watch)|reject|(?:up|down)?vote|toggle|enable|disable|activate|impersonate|duplicate|resend|reorder|edit|dismiss)$/;
const CART = "(?:cart|basket|bag|wishlist|compare|favou?rites?)";
const PHRASES = new RegExp(
  `(?:addto|removefrom|empty|clear)${CART}(?![a-z])|${CART}/(?:add|change|update)(?![a-z])|(?:sessions?/end|endsession|securitylogout|saml/sl[os])(?![a-z])|mark(?:all)?(?:as)?(?:un)?read(?![a-z])`,
);
/** WordPress makes drafts and takes locks as its dashboard's pages are opened. */
const DASHBOARD = /\/wp-admin\//;
/** Parameters that name what to do, and those that stand for the path. */
const COMMAND = /^(?:action|act|a|do|op|cmd|task|mode|method|route|r|controller|title)$/;
/** Static files are never actions, even a script named logout or an icon named delete. */
const STATIC_FILE = /\.(?:m?js|css|map|wasm|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|pdf)$/i;
const TOKEN = /nonce|csrf|xsrf|sesskey|^_?token$|^authenticity_token$/i;
/** Attributes with which Rails, Turbo, Laravel and htmx change a link's method or ask for confirmation. */
const ACTION_ATTR = /^(?:data-(?:turbo-)?(?:method|confirm)|(?:data-)?hx-(?:delete|post|put|patch|confirm))$/;

function wordsOf(name: string): string[] {
  const spaced = name.replace(/\.(?:php|aspx?|jsp|do|action|cgi|html?)$/i, "").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}]+/gu) ?? [];
}

function namesAction(name: string): boolean {
  const words = wordsOf(name);
  if (words.length === 1 && CHANGE_VERB.test(words.join())) return true;
  if (words.length <= 2 && words.some((word) => DELETE_VERB.test(word) || LOG_OUT.test(word))) return true;
  return words.length <= 3 && [words.slice(-1), words.slice(-2)].some((end) => LOG_OUT.test(end.join("")));
}

function isActionPath(path: string): boolean {
  // Java servers add parameters to a path segment, as in /logout;jsessionid=1.
  const names = path.split(/[/;]/);
  return names.some(namesAction) || PHRASES.test(names.map((name) => wordsOf(name).join("")).join("/"));
}

export function isAction({ pathname, searchParams }: URL): boolean {
  if (STATIC_FILE.test(pathname)) return false;
  const isActionParameter = ([name, value]: [string, string]): boolean =>
    isActionPath(name) ||
    ((COMMAND.test(name.toLowerCase()) || (name === "q" && value.includes("/"))) &&
      isActionPath(value.replaceAll(".", "/")));
  return isActionPath(unescaped(pathname)) || [...searchParams].some(isActionParameter);
}

/** Like `isAction`, plus tokens and dashboard URLs. For links only, since scripts use both for plain reads. */
export function isActionLink(url: URL): boolean {
  return isAction(url) || DASHBOARD.test(url.pathname) || [...url.searchParams.keys()].some((name) => TOKEN.test(name));
}

/** Whether a link's own attributes say that it is an action. */
export function hasActionMark(attributes: ReadonlyMap<string, string>): boolean {
  for (const [name, value] of attributes)
    if (
      name === "onclick" ? /confirm\(|\.submit\(/.test(value) : ACTION_ATTR.test(name) && value.toLowerCase() !== "get"
    )
      return true;
  return false;
}
