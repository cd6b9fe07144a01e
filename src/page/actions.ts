// Links that do something when a visitor who is logged in follows them. A page that is wrongly taken for one goes
// unchecked and is named, but an action that is missed is carried out, so doubt counts for an action.

import { unescaped } from "../core/url.ts";

const LOG_OUT =
  /^(?:(?:my|do)?(?:log|sign)(?:me)?(?:out|off)|abmelden|ausloggen|d[eé]connexion|cerrarsesi[oó]n|uitloggen)$/;
/** Alone or beside one other word, as in /delete and /delete-account. */
const DESTROYS = /^(?:del|delete|destroy|remove|purge|unsubscribe|deactivate|revoke)$/;
/** Only alone, since they are ordinary words too. */
const CHANGES =
  /^(?:cancel|trash|untrash|clear|empty|reset|flush|(?:un)?(?:approve|publish|follow|like|block|ban|lock|watch)|reject|(?:up|down)?vote|toggle|enable|disable|activate|impersonate|duplicate|resend|reorder|edit|dismiss)$/;
const CART = "(?:cart|basket|bag|wishlist|compare|favou?rites?)";
const PHRASES = new RegExp(
  `(?:addto|removefrom|empty|clear)${CART}(?![a-z])|${CART}/(?:add|change|update)(?![a-z])|sessions?/end(?![a-z])|mark(?:all)?(?:as)?(?:un)?read(?![a-z])`,
);
/** WordPress makes drafts and takes locks as its dashboard's pages are opened. */
const DASHBOARD = /\/wp-admin\//;
/** Parameters that name what to do, and those that stand for the path. */
const COMMAND = /^(?:action|act|a|do|op|cmd|task|mode|method|route|r|controller|title)$/;
/** Such as the script for a site's logout page, or an icon named delete. */
const STATIC_FILE = /\.(?:m?js|css|map|wasm|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|pdf)$/i;
const TOKEN = /nonce|csrf|xsrf|sesskey|^_?token$|^authenticity_token$/i;
/** Rails, Turbo, Laravel and htmx send such a link as another method, or ask first. */
const MARK = /^(?:data-(?:turbo-)?(?:method|confirm)|(?:data-)?hx-(?:delete|post|put|patch|confirm))$/;

function wordsOf(name: string): string[] {
  const spaced = name.replace(/\.(?:php|aspx?|jsp|do|action|cgi|html?)$/i, "").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}]+/gu) ?? [];
}

function namesAction(name: string): boolean {
  const words = wordsOf(name);
  if (words.length === 1 && CHANGES.test(words.join())) return true;
  if (words.length <= 2 && words.some((word) => DESTROYS.test(word) || LOG_OUT.test(word))) return true;
  return words.length <= 3 && [words.slice(-1), words.slice(-2)].some((end) => LOG_OUT.test(end.join("")));
}

function isActionPath(path: string): boolean {
  const names = path.split("/");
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

/** A link with a token, or into the dashboard, counts too. A script's request does not, since scripts use both to read. */
export function isActionLink(url: URL): boolean {
  return isAction(url) || DASHBOARD.test(url.pathname) || [...url.searchParams.keys()].some((name) => TOKEN.test(name));
}

/** Whether a link's own attributes say that it is an action. */
export function hasActionMark(attributes: ReadonlyMap<string, string>): boolean {
  for (const [name, value] of attributes)
    if (name === "onclick" ? /confirm\(|\.submit\(/.test(value) : MARK.test(name) && value.toLowerCase() !== "get")
      return true;
  return false;
}
