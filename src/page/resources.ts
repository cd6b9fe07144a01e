import { uniqueBy } from "../core/collections.ts";
import { httpUrl } from "../core/url.ts";
import type { Reference } from "./facts.ts";
import { linksWithRel, metasNamed, type Page } from "./page.ts";
import { relationsOf } from "./relations.ts";
import { srcsetUrls } from "./srcset.ts";

export interface Resource {
  url: URL;
  kind: "stylesheet" | "script" | "image" | "font" | "data file" | "og:image" | "twitter:image";
  line: number | null;
}

/** The resource kind for each value of a preload's `as` attribute. */
const PRELOADED = new Map<string, Resource["kind"]>([
  ["style", "stylesheet"],
  ["script", "script"],
  ["worker", "script"],
  ["image", "image"],
  ["font", "font"],
]);

/** What the page asks a crawler to load, each once. */
export function resourcesOf(page: Page): Resource[] {
  const resources = (kind: Resource["kind"], references: readonly Reference[] = []): Resource[] =>
    references.flatMap(([href, line]) => {
      const url = href.trim() ? httpUrl(href, page.base) : null;
      return url ? { url, kind, line } : [];
    });
  const previews = (kind: "og:image" | "twitter:image"): Resource[] => {
    const metas = metasNamed(page, kind, `${kind}:url`, `${kind}:secure_url`, `${kind}:src`);
    return resources(
      kind,
      metas.map(({ content, line }) => [content, line]),
    );
  };
  const preloads = (rel: string, usual: Resource["kind"]): Resource[] =>
    relationsOf(page, rel).flatMap(({ href, url, line, attributes }) => {
      const hrefs = [href && url ? url.href : "", ...srcsetUrls(attributes.imagesrcset)];
      return resources(
        PRELOADED.get(attributes.as?.toLowerCase() ?? "") ?? usual,
        hrefs.map((each) => [each, line]),
      );
    });
  return uniqueBy(
    [
      ...resources(
        "stylesheet",
        linksWithRel(page, "stylesheet").map(({ href, line }) => [href, line]),
      ),
      ...resources("script", page.document?.scripts),
      ...preloads("modulepreload", "script"),
      ...preloads("preload", "data file"),
      ...previews("og:image"),
      ...previews("twitter:image"),
      ...resources("image", page.document?.images),
    ],
    ({ kind, url }) => `${kind} ${url}`,
  );
}
