// A folder of built files, served as static hosts serve one.

import { decodeBytes } from "../core/decode.ts";
import type { Fetcher, Header } from "../core/fetcher.ts";
import { isLocalName } from "../core/site.ts";
import { chunksOf, readUpTo } from "../core/streams.ts";
import { hrefOf, httpUrl, NO_ORIGIN, unescaped } from "../core/url.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import { bulkOf } from "./coverage.ts";
import { NotHere } from "./gatherer.ts";
import type { InputFolder } from "./input.ts";

const TYPES: Record<string, string> = {
  html: "text/html",
  htm: "text/html",
  xhtml: "application/xhtml+xml",
  xml: "application/xml",
  txt: "text/plain",
  md: "text/plain",
  css: "text/css",
  js: "text/javascript",
  mjs: "text/javascript",
  json: "application/json",
  pdf: "application/pdf",
  svg: "image/svg+xml",
  jpg: "image/jpeg",
  ...Object.fromEntries(["jpeg", "png", "gif", "webp", "avif"].map((ending) => [ending, `image/${ending}`])),
};

/** Error pages, site verification files and hidden files, which are not expected to be linked to. */
const NO_PAGE = /(?:^|\/)(?:[45]\d\d(?:\/index)?|_not-found|200|google[\da-f]{16}|yandex_\w+)\.html?$|(?:^|\/)\./;
const SITEMAP_NAMES = /^sitemap[\w-]*\.xml$/;
const HEAD_BYTES = 65_536;

/** Which file answers for which URL. */
export class FolderMap {
  readonly #paths: Set<string>;
  readonly #home: URL;

  constructor(paths: readonly string[], home: URL) {
    this.#paths = new Set(paths);
    this.#home = home;
  }

  /** Undefined for a URL outside the folder. A robots.txt above the folder's base path counts as missing. */
  #pathOf({ origin, pathname }: URL): string | undefined {
    if (origin !== this.#home.origin) return undefined;
    if (pathname.startsWith(this.#home.pathname)) return unescaped(pathname.slice(this.#home.pathname.length));
    return pathname === ROBOTS_PATH ? pathname : undefined;
  }

  fileAt(url: URL): string | undefined {
    const path = this.#pathOf(url);
    const choices =
      path === undefined
        ? []
        : /(?:^|\/)$/.test(path)
          ? [`${path}index.html`, `${path}index.htm`]
          : [path, `${path}.html`];
    return choices.find((each) => this.#paths.has(each));
  }

  /** The URLs of the pages that are not among `reached`. */
  unreached(reached: ReadonlySet<string | undefined>, { isClean }: { isClean: boolean }): string[] {
    return [...this.#paths]
      .filter((path) => /\.html?$/.test(path) && !NO_PAGE.test(path) && !reached.has(path))
      .map((path) => path.replace(isClean ? /(?<=^|\/)index\.html?$|\.html$/ : /(?<=^|\/)index\.html?$/, ""))
      .map((path) => new URL(`./${path.replace(/[%?#\\]/g, encodeURIComponent)}`, this.#home).href);
  }

  fetcher(folder: InputFolder): Fetcher {
    return async (url, read) => {
      if (this.#pathOf(url) === undefined) throw new NotHere();
      const file = this.fileAt(url);
      const type = TYPES[file?.split(".").at(-1)?.toLowerCase() ?? ""] ?? "application/octet-stream";
      if (file) return read({ status: 200, headers: [["content-type", type]], body: folder.read(file) });
      const inside = new URL(`${url.origin}${url.pathname}/${url.search}`);
      const headers: Header[] =
        !url.pathname.endsWith("/") && this.fileAt(inside) ? [["location", hrefOf(inside)]] : [];
      return read({ status: headers.length > 0 ? 301 : 404, headers, body: chunksOf(new Uint8Array()) });
    };
  }
}

/** Infers the folder's public address from its robots.txt and sitemaps. Local addresses are mistakes, and ignored. */
export async function addressOfFolder(folder: InputFolder): Promise<URL> {
  const urlsIn = async (path: string): Promise<URL[]> => {
    const text = decodeBytes((await readUpTo(folder.read(path), HEAD_BYTES)).bytes);
    return [...text.matchAll(/(?:<loc>|^sitemap:)\s*(https?:[^\s<]+)/gim)].flatMap(
      ([, url = ""]) => httpUrl(url) ?? [],
    );
  };
  const hintFiles = folder.paths.filter((path) => path === "robots.txt" || SITEMAP_NAMES.test(path));
  const urls = (await Promise.all(hintFiles.map(urlsIn))).flat().filter(({ hostname }) => !isLocalName(hostname));
  const root = new URL(bulkOf(urls.map(({ origin }) => origin)) ?? NO_ORIGIN);
  // A project's site is often served from a subfolder.
  const sub = new URL(/^\/[^/]+\//.exec(urls.at(-1)?.pathname ?? "")?.[0] ?? "/", root);
  const [atRoot, inSub] = [root, sub]
    .map((home) => new FolderMap(folder.paths, home))
    .map((map) => urls.filter((url) => map.fileAt(url)).length);
  return (inSub ?? 0) > (atRoot ?? 0) ? sub : root;
}
