// A folder of built files, served as static hosts serve one.

import { unique } from "../core/collections.ts";
import { decodeBytes } from "../core/decode.ts";
import { type Fetcher, type Header, headerOf } from "../core/fetcher.ts";
import type { RulePlace } from "../core/hosts.ts";
import { isLocalName } from "../core/site.ts";
import { chunksOf, readUpTo } from "../core/streams.ts";
import { httpUrl, NO_ORIGIN } from "../core/url.ts";
import { encodedPath } from "../hosts/files.ts";
import { type HostAnswer, keepsOut } from "../hosts/host.ts";
import { ServedFolder } from "../hosts/served.ts";
import type { HostFacts } from "../page/facts.ts";
import { bulkOf } from "./coverage.ts";
import { type Gatherer, HandedOver, NotHere } from "./gatherer.ts";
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
const NAMED_HEADERS = new Set(["x-robots-tag", "link", "content-type", "content-disposition", "refresh"]);
const HEAD_BYTES = 65_536;

/** Which file answers for which URL. */
export class FolderMap {
  readonly #paths: readonly string[];
  readonly #plain: ServedFolder;
  readonly #home: URL;

  constructor(paths: readonly string[], home: URL) {
    this.#paths = paths;
    this.#plain = new ServedFolder(paths, home);
    this.#home = home;
  }

  /** As on a plain server. */
  fileAt(url: URL): string | undefined {
    return this.#plain.answer(url)?.file;
  }

  /** The pages that are not among `reached`, each with the URLs that it may have, the likeliest first. */
  unreached(
    reached: ReadonlySet<string | undefined>,
    { isClean }: { isClean: boolean },
  ): [file: string, urls: URL[]][] {
    return this.#paths
      .filter((path) => /\.html?$/.test(path) && !NO_PAGE.test(path) && !reached.has(path))
      .map((path) => {
        const usual = path.replace(isClean ? /(?<=^|\/)index\.html?$|\.html$/ : /(?<=^|\/)index\.html?$/, "");
        const stem = path.replace(/(?:^|\/)index\.html?$|\.html$/, "");
        const spellings = unique([usual, stem, `${stem}/`, path]);
        return [path, spellings.map((each) => new URL(`.${encodedPath(`/${each}`)}`, this.#home))];
      });
  }
}

/** Serves a folder's files as `served` says. */
export function folderFetcher(folder: InputFolder, served: ServedFolder): Fetcher {
  return async (url, read) => {
    const answer = served.answer(url);
    if (!answer || answer.handedTo) throw answer ? new HandedOver() : new NotHere();
    const { status, file, location, headers: set = [] } = answer;
    const headers = set.map(({ name, value }): Header => [name, value]);
    const type = TYPES[file?.split(".").at(-1)?.toLowerCase() ?? ""] ?? "application/octet-stream";
    if (file && !headerOf({ headers }, "content-type")) headers.push(["content-type", type]);
    if (location !== undefined) headers.unshift(["location", location]);
    return read({ status, headers, body: file ? folder.read(file) : chunksOf(new Uint8Array()) });
  };
}

function hostFacts({ file, rule, headers = [], isFallback, handedTo, doubt }: HostAnswer): HostFacts {
  const placeOf = ({ file: name, line }: RulePlace): RulePlace => ({ file: name, line });
  const ranked = [...headers, ...headers.filter(keepsOut)];
  const headerRules = Object.fromEntries(
    ranked.filter(({ name }) => NAMED_HEADERS.has(name)).map((each) => [each.name, placeOf(each.rule)]),
  );
  return { file, rule: rule && placeOf(rule), headerRules, isFallback, handedTo, doubt };
}

/** Adds to each page's facts how the host came to its answer. */
export function withHostFacts(gatherer: Gatherer, served: ServedFolder): Gatherer {
  return {
    ...gatherer,
    async page(url, ...rest) {
      const [facts, answer] = [await gatherer.page(url, ...rest), served.answer(url)];
      return facts.kind === "failed" || !answer ? facts : { ...facts, byHost: hostFacts(answer) };
    },
  };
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
