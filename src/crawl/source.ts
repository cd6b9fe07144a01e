// A whole site that the user named: live, a preview, a folder of built files, or a snapshot.

import * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import { typedUrl } from "../core/site.ts";
import { hrefOf, isSameSite, NO_ORIGIN, urlOf } from "../core/url.ts";
import { file, isInputFile, text } from "../jobs/input.ts";
import type { Env } from "../jobs/job.ts";
import { addressOfFolder, FolderMap, type InputFolder } from "../site/folder.ts";
import type { Gatherer } from "../site/gatherer.ts";
import { readSnapshot } from "../site/snapshot.ts";
import type { SnapshotHeader } from "../site/snapshot-format.ts";

export interface Target extends Pick<SnapshotHeader, "kind" | "name" | "paths" | "hasCredentials"> {
  home: URL;
  gatherer: Gatherer;
  /** How the crawl in a snapshot was made. */
  saved?: SnapshotHeader;
  /** The user ended that crawl early. */
  wasStopped?: boolean;
}

export const targetSource = z.union(
  [text, file, z.custom<InputFolder>((value) => typeof (value as InputFolder)?.read === "function")],
  "must be a string",
);

export type TargetSource = z.output<typeof targetSource>;

export function isFolder(source: TargetSource): source is InputFolder {
  return typeof source !== "string" && !isInputFile(source);
}

/** `address` is the one that a folder or a preview will have. */
export async function openTarget(
  source: TargetSource,
  address: URL | undefined,
  { web, notice }: Pick<Env, "web" | "notice">,
): Promise<Target> {
  if (isInputFile(source)) {
    const { header: saved, gatherer, wasStopped } = await readSnapshot(source.name, source.open());
    const home = urlOf(saved.home);
    if (address && !isSameSite(address, home))
      throw new CanicrawlError(
        "invalid-input",
        `${source.name} was made as ${saved.home}, and cannot be judged as another address.`,
      );
    return { ...saved, home, gatherer, saved, wasStopped };
  }
  if (isFolder(source)) {
    if (!source.paths.some((path) => /\.html?$/.test(path)))
      throw new CanicrawlError(
        "invalid-input",
        `${source.name} holds no HTML file. Give the folder that the build writes.`,
      );
    const home = address ? new URL(address.pathname.replace(/\/?$/, "/"), address) : await addressOfFolder(source);
    if (home.origin === NO_ORIGIN)
      notice(
        `No sitemap in ${source.name} says which address it will have, so full URLs in it count as another site's.`,
      );
    const gatherer = web.local(new FolderMap(source.paths, home).fetcher(source), { hasNetwork: true });
    return { kind: "folder", name: source.name, paths: source.paths, home, gatherer };
  }
  const typed = new URL("/", typedUrl(source));
  const name = hrefOf(typed).slice(0, -1);
  const hasCredentials = web.hasCredentials(typed) || undefined;
  if (address && address.origin !== typed.origin && address.origin !== NO_ORIGIN)
    return {
      kind: "preview",
      name,
      hasCredentials,
      home: new URL("/", address),
      gatherer: web.preview(typed.origin, address.origin),
    };
  const page: Gatherer["page"] = async (url, userAgent) =>
    isSameSite(url, typed) ? web.gatherer.page(url, userAgent) : { kind: "unknown" };
  return { kind: "live", name, hasCredentials, home: typed, gatherer: { ...web.gatherer, page } };
}
