// A whole site as an argument: a folder, a snapshot or an address.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { CanicrawlError } from "../core/errors.ts";
import { FOLDER_FILES } from "../core/limits.ts";
import { figure, list } from "../core/text.ts";
import type { SiteInput } from "../crawl/source.ts";
import type { InputFolder } from "../site/input.ts";
import { fileError, inputFile, isFolder, sourceOf } from "./files.ts";
import { notice } from "./output.ts";

const NOT_SERVED = new Set([".git", "node_modules"]);

/** Lists a folder's files. Symbolic links that leave the folder, or lead to one of their own ancestors, are skipped. */
function pathsIn(folder: string, onOutside: (path: string) => void): string[] {
  const root = realpathSync(folder);
  const paths: string[] = [];
  const walk = (real: string, prefix: string, above: string[]): void => {
    for (const entry of readdirSync(real, { withFileTypes: true }).filter(({ name }) => !NOT_SERVED.has(name))) {
      const written = join(real, entry.name);
      const stats = entry.isSymbolicLink() ? (existsSync(written) ? statSync(written) : undefined) : entry;
      const path = stats && entry.isSymbolicLink() ? realpathSync(written) : written;
      if (above.includes(path)) continue;
      if (!path.startsWith(join(root, sep))) onOutside(prefix + entry.name);
      else if (stats?.isDirectory()) walk(path, `${prefix}${entry.name}/`, [...above, path]);
      else if (stats?.isFile() && paths.push(prefix + entry.name) > FOLDER_FILES)
        throw new CanicrawlError("too-large", `${folder} is past the limit of ${figure(FOLDER_FILES)} files.`);
    }
  };
  try {
    walk(root, "", [root]);
  } catch (error) {
    throw fileError("read", folder, error);
  }
  return paths.sort();
}

/** The symbolic links that lead out of it are added to `outside`. */
export function inputFolder(name: string, outside: string[] = []): InputFolder {
  const paths = pathsIn(name, (path) => outside.push(path));
  return {
    name,
    paths,
    read: (path) => inputFile(join(name, path)).open(),
    findHost: async (choice) => (await import("./project.ts")).hostOfFolder(name, paths, outside, choice),
  };
}

export function targetOf(text: string): SiteInput {
  return isFolder(text) ? buildFolder(text) : sourceOf(text);
}

export function buildFolder(text: string): InputFolder {
  const outside: string[] = [];
  const folder = inputFolder(text, outside);
  // Without these, every verdict would be that of a site with no rules or no sitemap.
  const needed = outside.find((path) => /^(?:robots\.txt|sitemap[^/]*|_redirects|_headers)$/.test(path));
  if (needed)
    throw new CanicrawlError(
      "invalid-input",
      `${join(text, needed)} is a symbolic link that leads out of the folder, so it is not read. Copy the file in.`,
    );
  if (outside.length > 0)
    notice(
      `Symbolic links that lead out of ${text} are not followed, so their URLs are set aside: ${list(outside, 5)}.`,
    );
  return folder;
}
