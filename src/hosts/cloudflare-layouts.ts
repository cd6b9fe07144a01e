// How Cloudflare finds a file. Each page has one URL, with no .html, and its other spellings redirect there.

import type { RulePlace } from "../core/hosts.ts";
import { unescaped } from "../core/url.ts";
import { encodedPath, type Files } from "./files.ts";
import { type HostAnswer, type Layout, NOT_FOUND } from "./host.ts";
import { fallback } from "./plain.ts";

function hasErrorPage(path: string, files: Files): boolean {
  return [...path.matchAll(/\//g)].some(({ index }) => files.has(`${path.slice(0, index)}/404.html`));
}

/** With no 404.html above a missing page, Pages takes the site for a single-page app. */
export function pagesLayout({ pathname, search }: URL, files: Files): HostAnswer {
  const path = unescaped(pathname);
  const fileAt = (spelt: string): string | undefined => files.first(spelt.replace(/\/+/g, "/"));
  const redirect = (to: string): HostAnswer => ({ status: 308, location: encodedPath(to) + search });
  const isFolder = path.endsWith("/");
  if (!isFolder && fileAt(path)) {
    const clean = path.replace(/(?<=\/)index\.html$|\.html$/, "");
    return clean === path || fileAt(clean) ? { status: 200, file: fileAt(path) } : redirect(clean);
  }
  const isIndex = /\/index\/?$/.test(path);
  const file = isFolder ? fileAt(`${path}index.html`) : !isIndex && fileAt(`${path}.html`);
  if (file) return { status: 200, file };
  if (isIndex) return redirect(path.replace(/index\/?$/, ""));
  if (isFolder ? fileAt(`${path.slice(0, -1)}.html`) : fileAt(`${path}/index.html`))
    return redirect(isFolder ? path.slice(0, -1) : `${path}/`);
  return hasErrorPage(path, files) ? NOT_FOUND : fallback(files);
}

/** The file that answers for a path under an `html_handling`, leaving redirects aside. */
function fileFor(path: string, handling: string, files: Files): string | undefined {
  const stem = path.replace(/\/$/, "");
  if (handling === "none") return files.first(path);
  if (handling === "force-trailing-slash")
    return stem === path ? files.first(path) : files.first(`${path}index.html`, `${stem}.html`);
  if (handling === "drop-trailing-slash" && stem !== "")
    return stem === path ? files.first(path, `${path}.html`, `${path}/index.html`) : undefined;
  return stem === path ? files.first(path, `${path}.html`) : files.first(`${path}index.html`);
}

/** The URL of the page at `stem` + `ending`. Undefined if there is no such file, or another answers there. */
function homeOf(stem: string, ending: string, handling: string, files: Files): string | undefined {
  const hasSlash =
    handling === "force-trailing-slash" || stem === "" || (handling !== "drop-trailing-slash" && ending !== ".html");
  const home = hasSlash ? `${stem}/` : stem;
  return !files.has(home) && fileFor(home, handling, files) === stem + ending ? home : undefined;
}

/** The URL that a path is another spelling of, if it is one. `file` is what would answer for the path itself. */
function respelt(path: string, file: string | undefined, handling: string, files: Files): string | undefined {
  const [, stem = "", ending = ""] = /^(.*?)(\/index(?:\.html)?|\.html|\/)?$/s.exec(path) ?? [];
  if (handling === "none") return undefined;
  if (file === path) return path.endsWith(".html") ? homeOf(stem, ending, handling, files) : undefined;
  if (file && ending !== "/index") return undefined;
  const endings = ending.startsWith("/index") ? ["/index.html", ".html"] : [".html", "/index.html"];
  return endings.map((each) => homeOf(stem, each, handling, files)).find(Boolean);
}

/** `handling` and `notFound` are the settings `html_handling` and `not_found_handling`. `rule` is where the first is set. */
export function workersLayout(handling: string, notFound: string, rule?: RulePlace): Layout {
  return ({ pathname, search }, files) => {
    const path = unescaped(pathname).replace(/\/+/g, "/");
    const spelt = (to: string): string => to.split("/").map(encodeURIComponent).join("/");
    const redirect = (to: string): HostAnswer => ({ status: 307, location: spelt(to) + search });
    const file = fileFor(path, handling, files);
    const home = respelt(path, file, handling, files);
    if (home) return { ...redirect(home), rule };
    const isOwnDoing = handling === "none" && fileFor(path, "auto-trailing-slash", files) !== undefined;
    const missing =
      notFound === "single-page-application" ? fallback(files) : isOwnDoing ? { ...NOT_FOUND, rule } : NOT_FOUND;
    const answer: HostAnswer = file ? { status: 200, file } : missing;
    const sendsFile = answer.file || (notFound === "404-page" && hasErrorPage(path, files));
    return sendsFile && spelt(path) !== pathname ? redirect(path) : answer;
  };
}
