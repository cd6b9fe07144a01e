// Servers with no rules: a plain one, GitHub Pages, and one that sends index.html for every route.

import { HOST_TITLES } from "../core/hosts.ts";
import { unescaped } from "../core/url.ts";
import type { Files } from "./files.ts";
import { type Host, type HostAnswer, NOT_FOUND, RULE_FILES, type RuleProblem } from "./host.ts";

/** Servers differ on whether these get the fallback too, so they are left missing. */
const ASSET = /\.(?:txt|xml|gz|json|m?js|css|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|pdf)$/i;

function fileFor({ pathname, search }: URL, files: Files, ending: string): HostAnswer {
  const path = unescaped(pathname);
  const indexIn = (folder: string): string | undefined => files.first(`${folder}index.html`, `${folder}index.htm`);
  const file = path.endsWith("/") ? indexIn(path) : files.first(path, path + ending);
  if (file) return { status: 200, file };
  return indexIn(`${path}/`) ? { status: 301, location: `${pathname}/${search}` } : NOT_FOUND;
}

export function plainLayout(url: URL, files: Files): HostAnswer {
  return fileFor(url, files, ".html");
}

/** The home page in place of a missing one. */
export function fallback(files: Files): HostAnswer {
  return files.has("/index.html") ? { status: 200, file: "/index.html", isFallback: true } : NOT_FOUND;
}

/** As nginx's `try_files $uri $uri/ /index.html`, which adds no ending. */
function withFallback(url: URL, files: Files): HostAnswer {
  const answer = fileFor(url, files, "");
  if (answer !== NOT_FOUND) return answer;
  const { pathname, search } = url;
  // A folder with no index page is found, and then refused.
  if (pathname !== "/" && files.under(unescaped(pathname).replace(/\/?$/, "/")))
    return pathname.endsWith("/") ? { status: 403 } : { status: 301, location: `${pathname}/${search}` };
  return ASSET.test(pathname) ? answer : fallback(files);
}

export const PLAIN_HOST: Host = { names: [], files: [], rules: [], problems: [], unseen: [], answer: plainLayout };

export const GITHUB_PAGES: Host = { ...PLAIN_HOST, names: ["github-pages"] };

export const SINGLE_PAGE: Host = { ...PLAIN_HOST, names: ["single-page"], answer: withFallback };

export function unreadBy(title: string, file: string): RuleProblem {
  return {
    cause: "dropped",
    rule: { file, line: 1 },
    about: `unread ${RULE_FILES.find((name) => file.includes(name)) ?? "configuration"}`,
    message: `${file} is not read by ${title}, so its rules do nothing.`,
    fix: "Put the rules where this host takes them. For a moved page, a page with a meta refresh works on any host.",
  };
}

/** For a host that takes no notice of these rule files. */
export function ignoring(host: Host, ruleFiles: readonly string[]): Host {
  const title = host.names.map((name) => HOST_TITLES[name]).join();
  return { ...host, problems: [...host.problems, ...ruleFiles.map((file) => unreadBy(title, file))] };
}
