// The files of other servers and hosts. Their rules are not applied, but some show that crawlers may be kept out or sent elsewhere.

import { unique } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { ProjectFolder } from "./configured.ts";
import { Files } from "./files.ts";
import { type Statement, statementsIn } from "./nginx-grammar.ts";

/** These apply in whichever folder they are. */
const IN_ANY_FOLDER = [".htaccess", "web.config"];
const AT_TOP = "staticwebapp.config.json";
const IN_PROJECT = [AT_TOP, "firebase.json", "customHttp.yml", "Caddyfile"];
const NGINX_FOLDERS = ["nginx", ".nginx", "docker", ".docker", "deploy", "conf", "config"];
const NOINDEX_OR_PASSWORD = /^[^#]*(?:noindex|x-robots-tag.{0,200}\bnone\b|\bAuthType\s+(?:basic|digest))/i;
const REDIRECT = /^\s*(?:RewriteRule|Redirect(?:Match|Permanent|Temp)?)\s/i;
const DENIAL = /^\s*(?:Require\s+(?:all\s+denied|ip|host|local)|Deny\s+from\s+all)\b/i;
const SOME_REQUESTS = /^\s*<(\/?)(?:Files|FilesMatch|Limit|LimitExcept)[\s>]/i;

/** The top, and each folder that has a page at any depth. */
function foldersWithPages(paths: readonly string[]): string[] {
  const own = unique(paths.filter((path) => /\.html?$/i.test(path)).map((path) => path.replace(/[^/]*$/, "")));
  return unique([
    "",
    ...own.flatMap((folder) => [...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1))),
  ]);
}

/** The first line that keeps crawlers out or sends them on, or 0. Sound sites deny some files, such as backups. */
function closingLine(text: string): number {
  let isForAll = true;
  const closes = (line: string): boolean => {
    const section = SOME_REQUESTS.exec(line);
    if (section) isForAll = section[1] === "/";
    return NOINDEX_OR_PASSWORD.test(line) || REDIRECT.test(line) || (isForAll && DENIAL.test(line));
  };
  return text.split("\n").findIndex(closes) + 1;
}

/** Whether a location may take a page or a file that crawlers need. Users' patterns are not run, and go by the endings in them. */
function mayTakeFiles([, ...words]: string[], files: Files): boolean {
  const path = words.at(-1) ?? "";
  if (words[0]?.startsWith("~")) return !path.includes("\\.") || /\b(?:html?|txt|xml|m?js|css)\b/.test(path);
  return path === "/" || path === ROBOTS_PATH || files.under(path) !== undefined;
}

/** As `closingLine`, for nginx. */
function closingStatement(text: string, paths: readonly string[]): number {
  const files = new Files(paths.map((path) => `/${path}`));
  const closes = ({ words, text: written, within }: Statement): boolean => {
    const [name, value] = words;
    const location = within.findLast(([kind]) => kind === "location");
    if (name === "add_header") return NOINDEX_OR_PASSWORD.test(written);
    if (name === "alias" || name === "proxy_pass") return location?.at(-1) === ROBOTS_PATH;
    const changesAnswer =
      name === "rewrite" ||
      (name === "return" && !written.includes("$request_uri")) ||
      (name === "deny" && value === "all") ||
      (name === "auth_basic" && value !== "off");
    return changesAnswer && (!location || mayTakeFiles(location, files));
  };
  return statementsIn(text).find(closes)?.line ?? 0;
}

function nginxFilesIn(project: ProjectFolder): string[] {
  const listed = NGINX_FOLDERS.flatMap((folder) => project.list(folder).map((path) => `${folder}/${path}`));
  const atTop = ["nginx.conf", "default.conf"].flatMap((name) => [name, `${name}.template`]);
  return [...atTop, ...listed.filter((path) => /(?:nginx|default).*\.conf(?:\.template)?$/.test(path))];
}

/** The lines that set a noindex, ask for a password, deny access or redirect. `paths` are the build's files. */
export function unappliedLinesIn(build: ProjectFolder, project: ProjectFolder, paths: readonly string[]): string[] {
  const linesIn = (folder: ProjectFolder, files: string[], lineOf: (text: string) => number): string[] =>
    files
      .flatMap((path) => folder.read(path) ?? [])
      .flatMap(({ name, text }) => {
        const line = lineOf(text);
        return line > 0 ? placeName({ file: name, line }) : [];
      });
  const inBuild = foldersWithPages(paths).flatMap((folder) => IN_ANY_FOLDER.map((name) => folder + name));
  return unique([
    ...linesIn(build, [...inBuild, AT_TOP], closingLine),
    ...linesIn(project, IN_PROJECT, closingLine),
    ...linesIn(project, nginxFilesIn(project), (text) => closingStatement(text, paths)),
  ]);
}
