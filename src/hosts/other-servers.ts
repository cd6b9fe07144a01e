// The files of other servers and hosts. Their rules are not applied, but some show that crawlers may be kept out or sent elsewhere.

import { unique } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import type { ProjectFolder } from "./configured.ts";

/** These apply in whichever folder they are. */
const IN_ANY_FOLDER = [".htaccess", "web.config"];
const AT_TOP = "staticwebapp.config.json";
const IN_PROJECT = [AT_TOP, "firebase.json", "customHttp.yml", "Caddyfile", "nginx.conf", "default.conf"];
const NOINDEX_OR_PASSWORD = /^[^#]*(?:noindex|\bAuthType\s+(?:basic|digest)|\bauth_basic_user_file\b)/i;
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

/** The lines that set a noindex, ask for a password, deny access or redirect. `paths` are the build's files. */
export function unappliedLinesIn(build: ProjectFolder, project: ProjectFolder, paths: readonly string[]): string[] {
  const candidates = foldersWithPages(paths).flatMap((folder) => IN_ANY_FOLDER.map((name) => folder + name));
  return [...[...candidates, AT_TOP].map((path) => build.read(path)), ...IN_PROJECT.map((path) => project.read(path))]
    .flatMap((file) => file ?? [])
    .flatMap(({ name, text }) => {
      const line = closingLine(text);
      return line > 0 ? placeName({ file: name, line }) : [];
    });
}
