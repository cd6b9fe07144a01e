// Finds the configuration file that deploys a build folder.

import type { HostName } from "../core/hosts.ts";
import { quote } from "../core/text.ts";
import { type Config, readJson, readToml, type TextFile, tableOf, textOf } from "./config.ts";
import type { Host, RuleProblem } from "./host.ts";
import { publishedBy } from "./netlify.ts";

/** The build folder, or one above it. */
export interface ProjectFolder {
  /** The path from here down to the build folder; "" for that folder itself. */
  toBuild: string;
  /** The name to show for a path here, or undefined if there is nothing at it. */
  nameOf(path: string): string | undefined;
  read(path: string): TextFile | undefined;
  /** What lies directly in it. */
  names(): string[];
  /** The files in a subfolder, at any depth. */
  list(path: string): string[];
}

export interface Configured {
  name: HostName;
  config: Config;
  folder: ProjectFolder;
  /** The folder that it deploys, if it says. */
  output: string | undefined;
  /** Another file of the same host's, which is not read. */
  rival?: Config;
}

const OUTPUT_KEYS: Partial<Record<HostName, string>> = {
  netlify: "publish",
  "cloudflare-pages": "pages_build_output_dir",
  "cloudflare-workers": "directory",
  vercel: "outputDirectory",
};

function wranglerIn(folder: ProjectFolder): Configured[] {
  const json = folder.read("wrangler.jsonc") ?? folder.read("wrangler.json");
  const toml = json ? undefined : folder.read("wrangler.toml");
  const config = json ? readJson(json, { isLenient: true }) : toml && readToml(toml);
  const { pages_build_output_dir: pages, assets } = tableOf(config?.values);
  // A Worker with no assets serves no folder.
  if (!config || (!pages && !assets)) return [];
  const name = pages ? "cloudflare-pages" : "cloudflare-workers";
  return [{ name, config, folder, output: textOf(pages ?? tableOf(assets).directory) }];
}

/** Only the files of the `wanted` host are read, if there is one, so that a broken file of another does no harm. */
function configsIn(folder: ProjectFolder, wanted: HostName | undefined): Configured[] {
  const read = (host: HostName, path: string): TextFile | undefined =>
    (wanted ?? host) === host ? folder.read(path) : undefined;
  const [toml, json] = [read("netlify", "netlify.toml"), read("vercel", "vercel.json")];
  const [netlify, vercel] = [toml && readToml(toml), json && readJson(json, { isLenient: false })];
  const all: Configured[] = [
    ...(netlify ? [{ name: "netlify", config: netlify, folder, output: publishedBy(netlify) } as const] : []),
    ...(!wanted || wanted.startsWith("cloudflare") ? wranglerIn(folder) : []),
    ...(vercel
      ? [{ name: "vercel", config: vercel, folder, output: textOf(vercel.values.outputDirectory) } as const]
      : []),
  ];
  return all.filter(({ name }) => name === (wanted ?? name));
}

/** 2 if it names the build folder or one around it, 1 if it names none, one beside it or one inside it, and 0 if it is another site's. */
function fitOf({ output, folder }: Configured): number {
  if (output === undefined || folder.toBuild === "") return 1;
  const [named, build] = [namesIn(output), namesIn(folder.toBuild)];
  const shared = named.findIndex((name, at) => name !== build[at]);
  if (shared < 0) return 2;
  return shared === build.length || (shared === named.length - 1 && named.length === build.length) ? 1 : 0;
}

export function namesIn(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}

/** The folder that is deployed, which holds the rule files: the build folder, or one around it. */
export function publishedFolder(configured: Configured | undefined, folders: readonly ProjectFolder[]): ProjectFolder {
  const isNamed = configured && fitOf(configured) === 2;
  const above = isNamed ? namesIn(configured.folder.toBuild).length - namesIn(configured.output ?? "").length : 0;
  return folders[above] as ProjectFolder;
}

/** The setting that names the build folder or one around it, and the path at which the build then is. */
export function publishedAt(configured: Configured | undefined): Host["publishedAt"] {
  if (!configured || fitOf(configured) !== 2) return undefined;
  const { name, config, folder, output = "" } = configured;
  const below = namesIn(folder.toBuild).slice(namesIn(output).length);
  return { path: ["", ...below, ""].join("/"), rule: config.placeOf(OUTPUT_KEYS[name] ?? "") };
}

export function notDeployed(configured: Configured | undefined): RuleProblem[] {
  if (!configured || fitOf(configured) === 2) return [];
  const { name, config, folder, output = "" } = configured;
  if (folder.toBuild === "" || namesIn(output).length === 0) return [];
  return [
    {
      cause: "not-deployed",
      rule: config.placeOf(OUTPUT_KEYS[name] ?? ""),
      about: `publishes ${output}`,
      message: `${config.name} publishes ${quote(output)}, not ${quote(folder.toBuild)}.`,
      fix: "Check the folder that is published or, if that setting is wrong, correct it.",
    },
  ];
}

/** A package's netlify.toml names its build from the base directory, which may be any folder above. */
function withOwnOutput(configured: Configured, above: readonly ProjectFolder[]): Configured {
  const { name, folder, output } = configured;
  if (name !== "netlify" || output === undefined || fitOf(configured) === 2) return configured;
  const [named, depth] = [namesIn(output), namesIn(folder.toBuild).length];
  const toPackage = above
    .map(({ toBuild }) => namesIn(toBuild).slice(0, -depth || undefined))
    .findLast((names) => names.every((each, at) => each === named[at]));
  return toPackage ? { ...configured, output: named.slice(toPackage.length).join("/") } : configured;
}

function bestIn(folder: ProjectFolder, above: readonly ProjectFolder[], wanted: HostName | undefined): Configured[] {
  const configs = configsIn(folder, wanted)
    .map((each) => withOwnOutput(each, above))
    .filter((each) => wanted || fitOf(each) > 0);
  const best = Math.max(...configs.map(fitOf));
  return configs.filter((each) => fitOf(each) === best);
}

function nearestIn(folders: readonly ProjectFolder[], wanted: HostName | undefined): Configured[] {
  for (const [at, folder] of folders.entries()) {
    const above = folders.slice(at + 1);
    const configs = bestIn(folder, above, wanted);
    if (configs.length > 0) return configs.map((each) => orNaming(each, above));
  }
  return [];
}

/** One that does not name the build gives way to the same host's above it that does. */
function orNaming(configured: Configured, above: readonly ProjectFolder[]): Configured {
  const naming =
    fitOf(configured) === 2 ? undefined : nearestIn(above, configured.name).find((each) => fitOf(each) === 2);
  return naming ? { ...naming, rival: configured.config } : configured;
}

/**
 * The best fitting configurations in the nearest folder that has any. One in the build itself counts where that folder
 * is deployed alone, so it gives way to one above that names the build.
 */
export function nearestConfigs(folders: readonly ProjectFolder[], wanted: HostName | undefined): Configured[] {
  const [inner, outer] = [nearestIn(folders.slice(0, 1), wanted), nearestIn(folders.slice(1), wanted)];
  const [used, unused] =
    inner.length === 0 || outer.some((each) => fitOf(each) === 2) ? [outer, inner] : [inner, outer];
  return used.map((each) => ({ ...each, rival: each.rival ?? unused.find(({ name }) => name === each.name)?.config }));
}

/** Generators copy their public folder into the build, but a host that builds the site reads the file before that. */
export function copiedIn({ folder, config }: Configured, folders: readonly ProjectFolder[]): RuleProblem[] {
  if (folder.toBuild !== "") return [];
  const name = config.name.split(/[\\/]/).at(-1);
  const sources = folders
    .slice(1)
    .flatMap((each) => each.nameOf(`public/${name}`) ?? each.nameOf(`static/${name}`) ?? []);
  const file = sources.find((source) => source !== config.name);
  if (!file) return [];
  return [
    {
      cause: "not-deployed",
      rule: { file, line: 1 },
      about: "copied configuration",
      message: `${file} is copied into the build, where it is read only if that folder is uploaded by itself.`,
      fix: "If the host builds the site from Git, move the file to the top of the project.",
    },
  ];
}

/** A host reads the file where it runs the build, and a script in a package.json above builds this folder from there. */
export function belowProject(
  { name, folder, config, output }: Configured,
  folders: readonly ProjectFolder[],
): RuleProblem[] {
  const top = folders.find((each) => each.nameOf("package.json"));
  if (!top || folders.indexOf(top) <= folders.indexOf(folder) || folder.toBuild === "") return [];
  const own = namesIn(top.toBuild).slice(0, -namesIn(folder.toBuild).length).join("/");
  const isBuiltFromTop = top.read("package.json")?.text.includes(` build ${own}"`);
  if (name.startsWith("cloudflare") || output !== undefined || !isBuiltFromTop) return [];
  return [
    {
      cause: "not-deployed",
      rule: { file: config.name, line: 1 },
      about: "configuration below the project",
      message: `${config.name} is read only if the host is set to work in that folder, and the build runs from ${top.nameOf("package.json")}.`,
      fix: "Move the file beside that package.json.",
    },
  ];
}

/** A file in or near the build, where one further up is read. */
export function unusedCopy({ rival, folder }: Configured): RuleProblem[] {
  if (!rival || folder.toBuild === "") return [];
  const message = `${rival.name} is not read, since the host takes the one at the top of the project.`;
  return [
    {
      cause: "dropped",
      rule: { file: rival.name, line: 1 },
      about: "second configuration",
      message,
      fix: "Move its rules into that one.",
    },
  ];
}
