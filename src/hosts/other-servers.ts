// The files of other servers and hosts. Their rules are not applied, so only what is known to do no harm passes.

import { groupBy, unique } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { ProjectFolder } from "./configured.ts";
import { Files } from "./files.ts";
import type { Host } from "./host.ts";
import { type Statement, statementsIn } from "./nginx-grammar.ts";

/** These are not looked into. */
const UNREAD = [
  "staticwebapp.config.json",
  "firebase.json",
  "customHttp.yml",
  "Caddyfile",
  "render.yaml",
  "serve.json",
];
const SERVER_FOLDERS = [
  "nginx",
  "apache",
  "docker",
  "deploy",
  "deployment",
  "infra",
  "ops",
  "conf",
  "conf.d",
  "config",
  "etc",
];
const NGINX_FILE = /(?:nginx|default).*\.(?:conf(?:\.\w+)?|template)$|nginx\/(?:.*\/)?[\w-]+(?<!Dockerfile|_params)$/;
const SERVER_BLOCK = /^[ \t]*server\s*\{/m;
const APACHE_FILE = /(?:apache|httpd).*\.conf$/;
const HEADER_FOR_CRAWLERS = /x-robots-tag|\b(?:link|location|refresh|content-(?:type|encoding|disposition))\b/i;

const HARMLESS_IN_NGINX =
  /^(?:add_header|listen|server_name|user|pid|allow|expires|etag|charset|sendfile|default_type|multi_accept|\w+_log|(?:gzip|brotli|ssl|http2|log|worker|tcp|keepalive|client|server|open_file|proxy_set|types_hash)\w*|\w+_in_redirect|absolute_redirect)$/;

/** The top, and each folder that has a page at any depth. */
function foldersWithPages(paths: readonly string[]): string[] {
  const own = unique(paths.filter((path) => /\.html?$/i.test(path)).map((path) => path.replace(/[^/]*$/, "")));
  return unique([
    "",
    ...own.flatMap((folder) => [...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1))),
  ]);
}

/** The first directive's line, or 0. Any one may take the site down: Apache answers 500 for a slip or a missing module. */
function lineInApache(text: string): number {
  return text.split("\n").findIndex((line) => /^\s*[^\s#]/.test(line)) + 1;
}

/** Whether a location may take a page or a file that crawlers need. Users' patterns are not run, and go by the endings in them. */
function mayTakeFiles([, ...words]: string[], files: Files): boolean {
  const path = words.at(-1) ?? "";
  if (words[0]?.startsWith("~")) return !path.includes("\\.") || /\b(?:html?|txt|xml|m?js|css)\b/.test(path);
  return path === "/" || path === ROBOTS_PATH || files.under(path) !== undefined;
}

/** Whether a `try_files` finds the pages that are folders. A location for some endings, or for one URL, has none. */
function findsFolders(tried: string[], [, ...words]: string[], folders: Files): boolean {
  if (!tried.includes("$uri") || !tried[0]?.startsWith("$uri")) return false;
  if (words.length > 1 && words[0] !== "^~") return true;
  const hasOnlyHome = tried.at(-1) === "/index.html" && folders.allUnder("/", 2).length < 2;
  return tried.some((each) => each.startsWith("$uri/")) || hasOnlyHome || !folders.under(words.at(-1) ?? "/");
}

/** A path in a container says nothing, but one that ends as builds do should name this one. */
function isOtherBuild(root: string, folderName: string | undefined): boolean {
  const [, name] = /\/(dist|build|public|out|_?site)\/?$/.exec(root) ?? [];
  return name !== undefined && name !== folderName;
}

function isFallback(tried: string[]): boolean {
  return tried.length > 1 && tried.at(-1) === "/index.html";
}

/** The project's nginx file, if that sends index.html for every route and adds no ending. */
export function fallbackFileIn(project: ProjectFolder): string | undefined {
  return nginxFilesIn(project)
    .flatMap((path) => project.read(path) ?? [])
    .find(({ text }) =>
      statementsIn(text).some(
        ({ words }) => words[0] === "try_files" && isFallback(words) && !words.includes("$uri.html"),
      ),
    )?.name;
}

/** A statement of the block that would not send a.html for /a. A location takes no `try_files` from another. */
function missingEnding(statements: readonly Statement[], files: Files): Statement | undefined {
  const byLocation = groupBy(statements, ({ within }) => within.findLast(([kind]) => kind === "location"));
  const prefixes = [...byLocation]
    .flatMap(([words, own]) => (words && !/^[=~@]/.test(words[1] ?? "") ? { prefix: words.at(-1) ?? "", own } : []))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  for (const file of files.allUnder("/", Infinity).filter((path) => /(?<!\/index|\b[45]0\w)\.html$/.test(path))) {
    const path = file.slice(0, -".html".length);
    const [longest] = prefixes.filter(({ prefix }) => path.startsWith(prefix));
    // A file may have one server that only redirects, and one for the site.
    const own = longest
      ? prefixes.flatMap((each) => (each.prefix === longest.prefix ? each.own : []))
      : byLocation.get(undefined);
    const tried = own?.find(({ words }) => words[0] === "try_files");
    const first = tried?.words.find(
      (word) =>
        word === "$uri.html" || (word === "$uri/" && files.under(`${path}/`) && !files.has(`${path}/index.html`)),
    );
    if (first !== "$uri.html") return tried ?? own?.[0] ?? statements[0];
  }
  return undefined;
}

/** `addsEnding` says that the folder is served with /a as a.html. */
function lineInNginx(
  text: string,
  paths: readonly string[],
  folderName: string | undefined,
  addsEnding: boolean,
): number {
  const files = new Files(paths.map((path) => `/${path}`));
  const folders = new Files(paths.flatMap((path) => (/(?:^|\/)index\.html$/.test(path) ? `/${path}` : [])));
  const statements = statementsIn(text);
  const rooted = new Set(statements.filter(({ words }) => words[0] === "root").map(({ within }) => within.at(-1)));
  const roots = statements.filter(({ words }) => words[0] === "root");
  const mainRoot = roots.find(({ within }) => within.every(([kind, path]) => kind !== "location" || path === "/"))
    ?.words[1];
  const hasTypes = statements.some(({ text: written }) => written.includes("mime.types"));
  const mayHarm = ({ words: [name = "", ...values], text: written, within }: Statement): boolean => {
    if (!hasTypes && within[0]?.[0] === "http") return true;
    const location = within.findLast(([kind]) => kind === "location") ?? ["location", "/"];
    // A header counts anywhere, since an app's routes have no files.
    if (name === "add_header" && HEADER_FOR_CRAWLERS.test(values[0] ?? "")) return true;
    if (within.some(([kind]) => kind === "map" || kind === "upstream") || !mayTakeFiles(location, files)) return false;
    // A location inherits no root from its sibling, and adds its own path to one that it has.
    if (
      within.includes(location) &&
      rooted.size > 0 &&
      !rooted.has(undefined) &&
      !within.some((block) => rooted.has(block))
    )
      return true;
    if (name === "root")
      return (
        (location.length === 2 && location[1] !== "/") ||
        (location[1] !== "/" && values.join() !== mainRoot) ||
        isOtherBuild(values.join(), folderName)
      );
    if (name === "error_page")
      return values.some((value) => /^(?:=(?!4)|https?:)/.test(value) || (!addsEnding && value === "/index.html"));
    if (name === "try_files")
      return (
        !findsFolders(values, location, folders) || !(values.at(-1) === "=404" || (!addsEnding && isFallback(values)))
      );
    if (name === "index") return values.find((value) => value.endsWith(".html")) !== "index.html";
    if (name === "include") return !written.includes("mime.types");
    if (name === "return") return !written.includes("$request_uri");
    return !HARMLESS_IN_NGINX.test(name) && values.join() !== "off";
  };
  return (statements.find(mayHarm) ?? (addsEnding ? missingEnding(statements, files) : undefined))?.line ?? 0;
}

function serverFilesIn(project: ProjectFolder): string[] {
  return [
    ...project.names().filter((name) => /\.(?:conf(?:\.\w+)?|template)$/.test(name)),
    ...SERVER_FOLDERS.flatMap((name) => [name, `.${name}`]).flatMap((folder) =>
      project.list(folder).map((path) => `${folder}/${path}`),
    ),
  ].filter((path) => project.nameOf(path));
}

export function nginxFilesIn(project: ProjectFolder, candidates = serverFilesIn(project)): string[] {
  return candidates.filter(
    (path) =>
      NGINX_FILE.test(path) || (/\.conf(?:\.\w+)?$/.test(path) && SERVER_BLOCK.test(project.read(path)?.text ?? "")),
  );
}

/** The files, or their first lines, that may change an answer. `paths` are the build's files. */
export function unappliedRulesIn(
  build: ProjectFolder,
  project: ProjectFolder,
  paths: readonly string[],
  { addsEnding }: { addsEnding: boolean },
): Required<Pick<Host, "unseen" | "unseenUnderBase">> {
  const linesIn = (folder: ProjectFolder, files: string[], lineOf: (text: string) => number): string[] =>
    files
      .flatMap((path) => folder.read(path) ?? [])
      .flatMap(({ name, text }) => {
        const line = lineOf(text);
        return line > 0 ? placeName({ file: name, line }) : [];
      });
  const [withPages, ofServers] = [foldersWithPages(paths), serverFilesIn(project)];
  const inEach = (name: string): string[] => withPages.map((folder) => folder + name);
  const ofNginx = nginxFilesIn(project, ofServers);
  const unseen = unique([
    ...linesIn(build, inEach(".htaccess"), lineInApache),
    ...[...inEach("web.config"), ...UNREAD].flatMap((path) => build.nameOf(path) ?? []),
    ...UNREAD.flatMap((path) => project.nameOf(path) ?? []),
    ...linesIn(
      project,
      ofServers.filter((path) => APACHE_FILE.test(path)),
      lineInApache,
    ),
    ...linesIn(project, ofNginx, (text) => lineInNginx(text, paths, project.toBuild.split("/").at(-1), addsEnding)),
  ]);
  return { unseen, unseenUnderBase: ofNginx.flatMap((path) => project.nameOf(path) ?? []) };
}
