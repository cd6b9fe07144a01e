// Wrangler's file may lie anywhere in a repository, and name the build by a path such as ../web/dist.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { HOST_LIMITS } from "../core/limits.ts";

const NAME = /^wrangler[\w.-]*\.(?:toml|jsonc?)$/;
const OUTPUT = /^(?![ \t]*(?:#|\/\/)).*\b(?:directory|pages_build_output_dir)"?\s*[=:]\s*["']([^"'\n]+)/m;

/** The Wrangler files that publish `build`, in `folder` and down to `depth` folders below it. */
export function wranglerFilesFor(build: string, folder: string, depth: number): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        const isSearched = depth > 0 && !/^(?:\.|node_modules$)/.test(entry.name) && resolve(path) !== resolve(build);
        return isSearched ? wranglerFilesFor(build, path, depth - 1) : [];
      }
      const isRead = entry.isFile() && NAME.test(entry.name) && statSync(path).size <= HOST_LIMITS.fileBytes;
      const output = isRead && OUTPUT.exec(readFileSync(path, "utf8"))?.[1];
      return output && resolve(folder, output) === resolve(build) ? path : [];
    });
  } catch {
    // A folder that may not be read is no part of the user's project.
    return [];
  }
}
