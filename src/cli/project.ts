// The project around a build folder, which shows how its host will serve it.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { createContext, Script } from "node:vm";
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { decodeBytes } from "../core/decode.ts";
import { CanicrawlError } from "../core/errors.ts";
import { placeName } from "../core/hosts.ts";
import { HOST_LIMITS } from "../core/limits.ts";
import { byteSize } from "../core/text.ts";
import type { ProjectFolder } from "../hosts/configured.ts";
import { findHost } from "../hosts/find.ts";
import { PLAIN_HOST } from "../hosts/plain.ts";
import { RuleIndex } from "../hosts/rule-index.ts";
import type { FoundHost, HostChoice } from "../hosts/served.ts";
import { fileError } from "./files.ts";

function projectFolder(name: string, build: string): ProjectFolder {
  const nameOf = (path: string): string | undefined => (existsSync(join(name, path)) ? join(name, path) : undefined);
  const orRefuse = <T>(path: string, read: (file: string) => T): T => {
    try {
      return read(join(name, path));
    } catch (error) {
      throw fileError("read", join(name, path), error);
    }
  };
  return {
    toBuild: relative(name, build).replaceAll(sep, "/"),
    nameOf,
    read: (path) =>
      orRefuse(path, (file) => {
        const stats = nameOf(path) ? statSync(file) : undefined;
        if (!stats?.isFile()) return undefined;
        if (stats.size > HOST_LIMITS.fileBytes)
          throw new CanicrawlError("too-large", `${file} is past the limit of ${byteSize(HOST_LIMITS.fileBytes)}.`);
        const bytes = readFileSync(file);
        if (getBOMEncoding(bytes)?.startsWith("utf-16"))
          throw new CanicrawlError(
            "invalid-input",
            `${file} is saved as UTF-16, and hosts read only UTF-8. Save it again as that.`,
          );
        return { name: file, text: decodeBytes(bytes) };
      }),
    list: (path) =>
      orRefuse(path, (folder) =>
        nameOf(path) && statSync(folder).isDirectory()
          ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((each) => each.replaceAll(sep, "/"))
          : [],
      ),
  };
}

/** The build folder and those above it, up to the top of its repository. */
function foldersAround(build: string): ProjectFolder[] {
  const names = [build];
  for (let name = build; !existsSync(join(name, ".git")) && dirname(resolve(name)) !== resolve(name); names.push(name))
    name = join(name, "..");
  return names.map((name) => projectFolder(name, build));
}

const CALL = new Script("work()");
const CONTEXT = createContext();

/** Only a script's time limit can stop a regular expression that backtracks without end. */
export function limited<T>(work: () => T): T {
  try {
    return CALL.runInContext(Object.assign(CONTEXT, { work }), { timeout: HOST_LIMITS.matchMs });
  } catch (error) {
    const rule = RuleIndex.lastTried;
    if (!rule || (error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new CanicrawlError(
      "invalid-input",
      `The pattern on ${placeName(rule)} takes over ${HOST_LIMITS.matchMs / 1000} s to match one URL. Write it with no repeat inside a repeat.`,
    );
  }
}

/** `links` are the symbolic links that lead out of the build. */
export async function hostOfFolder(
  build: string,
  paths: readonly string[],
  links: readonly string[],
  choice: HostChoice,
): Promise<FoundHost | undefined> {
  const found = await findHost(foldersAround(build), paths, choice);
  if (links.length > 0) return { host: PLAIN_HOST, foundBy: "configuration", ...found, links, limited };
  return found && { ...found, limited };
}
