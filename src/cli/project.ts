// The project around a build folder, which shows how its host will serve it.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { createContext, Script } from "node:vm";
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { uniqueBy } from "../core/collections.ts";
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
import { wranglerFilesFor } from "./wrangler-files.ts";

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
    names: () => orRefuse(".", (folder) => readdirSync(folder)),
    list: (path) =>
      orRefuse(path, (folder) =>
        nameOf(path) && statSync(folder).isDirectory()
          ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((each) => each.replaceAll(sep, "/"))
          : [],
      ),
  };
}

/** The build folder and those above it, up to the top of its repository. */
function namesAround(build: string): string[] {
  const names = [build];
  for (let name = build; !existsSync(join(name, ".git")) && dirname(resolve(name)) !== resolve(name); names.push(name))
    name = join(name, "..");
  return names;
}

/** Deep enough for apps/edge/. Outside a repository, only the folders beside the build are searched. */
function wranglerFilesNear([build = "", ...above]: readonly string[]): string[] {
  const isInRepository = existsSync(join(above.at(-1) ?? build, ".git"));
  const searched = isInRepository ? above : above.slice(0, 1);
  return uniqueBy(
    searched.flatMap((name) => wranglerFilesFor(build, name, isInRepository ? 2 : 1)),
    (file) => resolve(file),
  );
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
  const names = namesAround(build);
  const wranglers = wranglerFilesNear(names);
  const folders = uniqueBy([...names, ...wranglers.map(dirname)], (name) => resolve(name));
  const found = await findHost(
    folders.map((name) => projectFolder(name, build)),
    paths,
    choice,
  );
  const host = found?.host ?? PLAIN_HOST;
  // A file with another name, as for a second environment, is read only when --config names it.
  const isRead = wranglers.some((file) => host.files.some((each) => resolve(each) === resolve(file)));
  const mayBeCloudflare = host.names.length === 0 || host.names.some((name) => name.startsWith("cloudflare"));
  const unread = wranglers.filter((file) => mayBeCloudflare && (!isRead || /\.prod/.test(basename(file))));
  if (!found && links.length + unread.length === 0) return undefined;
  return { foundBy: "configuration", ...found, host: { ...host, unseen: [...host.unseen, ...unread] }, links, limited };
}
