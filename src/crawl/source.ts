// A whole site that the user named: live, a preview, a folder of built files, or a snapshot.

import { CanicrawlError } from "../core/errors.ts";
import type { HostName } from "../core/hosts.ts";
import { typedUrl } from "../core/site.ts";
import { hrefOf, isOnHostsOf, isSameSite, NO_ORIGIN, urlOf } from "../core/url.ts";
import { type FoundHost, type HostReport, ServedFolder } from "../hosts/served.ts";
import type { Env } from "../site/env.ts";
import { addressOfFolder, FolderMap, folderFetcher, withHostFacts } from "../site/folder.ts";
import type { Gatherer } from "../site/gatherer.ts";
import { type InputFile, type InputFolder, isInputFile } from "../site/input.ts";
import { readSnapshot, type Snapshot } from "../site/snapshot.ts";
import type { SnapshotHeader } from "../site/snapshot-format.ts";
import type { Web } from "../site/web.ts";

export type SiteInput = string | InputFile | InputFolder;

export interface SiteSource extends Pick<SnapshotHeader, "kind" | "name" | "paths" | "hasCredentials"> {
  /** The URL that all its pages are under. It ends in a slash. */
  home: URL;
  /** Its home page, where that is not `home` itself. */
  start?: URL;
  /** The address of a folder's top, where only a part of it is crawled. */
  root?: URL;
  gatherer: Gatherer;
  saved?: Snapshot;
  /** For a folder or its snapshot, its host if that is certain. */
  hostName?: HostName;
  /** Tries every rule of a folder's host, so it is called once. */
  describeHost?(): HostReport | undefined;
  /** The same folder, where the other side of a comparison is on this host. */
  onHost?(seen: HostName): Promise<SiteSource>;
  /** The same site, judged as if served at `address`. Its path selects the part to crawl, unless one was typed. */
  at(address: URL, how?: { isInferred: boolean }): SiteSource;
}

/** A typed URL with one of these endings names a file, and stands for the folder that contains it. */
const FILE = /\/[^/]*\.(?:x?html?|php|aspx?|jsp|txt|xml|gz)$/i;
const PAGE_OF_ITS_OWN = /\/(?!index\.)[^/]*\.(?:x?html?|php|aspx?|jsp)$/i;

function folderOf({ pathname, origin }: URL): URL {
  return new URL(origin + pathname.replace(/\/?$/, "/"));
}

/** The part of a site that a typed URL covers. The crawl starts at that URL, as hosts differ on a final slash. */
export function partOf(typed: URL): Pick<SiteSource, "home" | "start"> {
  const page = new URL(typed.origin + typed.pathname);
  const isFile = FILE.test(page.pathname);
  const home = isFile ? new URL(".", page) : folderOf(page);
  const isOwnStart = isFile ? home.pathname !== "/" && PAGE_OF_ITS_OWN.test(page.pathname) : page.href !== home.href;
  return isOwnStart ? { home, start: page } : { home };
}

/** Whether a URL, in the form of `addressOf`, belongs to the site at `home`. The site at /docs/ has /docs too. */
export function isUnder(address: string, home: string): boolean {
  return address.startsWith(home) || address.split("?", 1)[0] === home.slice(0, -1);
}

export function movedTo(
  { home, start }: Pick<SiteSource, "home" | "start">,
  origin: string,
): ReturnType<typeof partOf> {
  return { home: new URL(origin + home.pathname), start: start && new URL(origin + start.pathname) };
}

function snapshotSource(name: string, saved: Snapshot, part?: URL): SiteSource {
  const { header, gatherer } = saved;
  const whole = urlOf(header.home);
  const isPart = part && part.pathname !== whole.pathname && part.pathname.startsWith(whole.pathname);
  const root = header.root ? urlOf(header.root) : whole;
  return {
    ...header,
    home: isPart ? new URL(whole.origin + folderOf(part).pathname) : whole,
    start: header.start && !isPart ? urlOf(header.start) : undefined,
    root,
    gatherer,
    saved,
    hostName: header.host?.name ?? undefined,
    describeHost: () => header.host,
    at(address, how) {
      if (how?.isInferred || isSameSite(address, whole)) return snapshotSource(name, saved, address);
      throw new CanicrawlError(
        "invalid-input",
        `${name} was made as ${header.home}, and cannot be judged as another address.`,
      );
    },
  };
}

function folderSource(folder: InputFolder, found: FoundHost | undefined, home: URL, root: URL, web: Web): SiteSource {
  const { name, paths } = folder;
  const served = new ServedFolder(paths, root, found);
  const files = web.local(folderFetcher(folder, served), { hasNetwork: true });
  const [first, other] = found?.host.names ?? [];
  const hostName = other ? undefined : first;
  return {
    kind: "folder",
    name,
    paths,
    home,
    root,
    gatherer: found ? withHostFacts(files, served) : files,
    hostName,
    describeHost: () => served.report(),
    onHost: async (seen) => {
      const named = found?.foundBy === "option" ? hostName : undefined;
      return folderSource(folder, await folder.findHost?.({ named, seen }), home, root, web);
    },
    at(address, how) {
      const part = folderOf(address);
      const top = new URL("/", part);
      // For example.com/docs/, a build of the whole site contains docs/, while a build of only that part does not.
      const whole = new FolderMap(paths, top);
      const holdsPart = (how?.isInferred ? root.pathname === "/" : !whole.fileAt(top)) && whole.fileAt(part);
      return folderSource(folder, found, part, holdsPart ? top : part, web);
    },
  };
}

function liveSource(typed: URL, web: Web, address = typed): SiteSource {
  const own = partOf(typed);
  const part = own.home.pathname === "/" ? partOf(address) : own;
  const shared = {
    name: hrefOf(own.home).slice(0, -1),
    hasCredentials: web.hasCredentials(typed) || undefined,
    at: (other: URL) => liveSource(typed, web, other),
  };
  if (address.origin !== typed.origin && address.origin !== NO_ORIGIN)
    return {
      ...shared,
      kind: "preview",
      ...movedTo(part, address.origin),
      gatherer: web.preview(typed.origin, address.origin),
    };
  // The site's other hosts are asked only again for what a render got from them.
  const page: Gatherer["page"] = async (url, userAgent, again, isResource) =>
    isSameSite(url, typed) || ((userAgent || again) && isOnHostsOf(typed, url))
      ? web.gatherer.page(url, userAgent, again, isResource)
      : { kind: "unknown" };
  return { ...shared, kind: "live", ...movedTo(part, typed.origin), gatherer: { ...web.gatherer, page } };
}

async function readSource(input: SiteInput, named: HostName | undefined, web: Web): Promise<SiteSource> {
  if (typeof input === "string") return liveSource(typedUrl(input), web);
  if (isInputFile(input)) return snapshotSource(input.name, await readSnapshot(input.name, input.open()));
  if (!input.paths.some((path) => /\.html?$/.test(path)))
    throw new CanicrawlError(
      "invalid-input",
      `${input.name} holds no HTML file. Give the folder that the build writes.`,
    );
  const home = await addressOfFolder(input);
  return folderSource(input, await input.findHost?.({ named }), home, home, web);
}

export interface SourceOptions {
  /** Where a folder or a preview will be published. */
  as?: URL;
  /** The host that a folder will be served by. */
  hostedOn?: HostName;
}

export async function openSource(
  input: SiteInput,
  { as: address, hostedOn }: SourceOptions,
  { web, notice }: Pick<Env, "web" | "notice">,
): Promise<SiteSource> {
  const source = await readSource(input, hostedOn, web);
  if (hostedOn && (source.kind !== "folder" || source.saved))
    notice(`${source.name} is not a folder, so the host that you named has no effect.`);
  if (address) return source.at(address);
  if (source.home.origin === NO_ORIGIN && !source.saved)
    notice(
      `No sitemap in ${source.name} says which public address it will have, so full URLs in it count as another site's. Give that address with --as.`,
    );
  return source;
}
