import { uniqueBy } from "../core/collections.ts";
import { httpUrl } from "../core/url.ts";
import { keyword, linksWithRel, type Tag, tagsNamed } from "./document.ts";
import { baseOf, type Page } from "./page.ts";

export interface Resource {
  url: URL;
  kind: "stylesheet" | "script" | "image" | "og:image" | "twitter:image";
  line: number | null;
}

/** What the HTML asks a crawler to load, each once. */
export function resourcesOf(page: Page): Resource[] {
  const { document } = page;
  const base = baseOf(page);
  const resources = (kind: Resource["kind"], tags: Tag[], hrefsOf: (tag: Tag) => (string | undefined)[]): Resource[] =>
    tags.flatMap((tag) =>
      hrefsOf(tag).flatMap((href) => {
        const url = href?.trim() ? httpUrl(href, base) : null;
        return url ? [{ url, kind, line: tag.line }] : [];
      }),
    );
  const attribute = (name: string) => (tag: Tag) => [tag.attributes.get(name)];
  const srcset = (tag: Tag): string[] =>
    (tag.attributes.get("srcset") ?? "")
      .split(/,\s|(?<=\s[\d.]{1,8}[wx]),/, 20)
      .map((each) => each.trim().split(/\s/, 1)[0] ?? "");
  const previews = (kind: "og:image" | "twitter:image"): Resource[] => {
    const names = [kind, `${kind}:url`, `${kind}:secure_url`, `${kind}:src`];
    const metas = tagsNamed(document, "meta").filter(
      (tag) => names.includes(keyword(tag, "property")) || names.includes(keyword(tag, "name")),
    );
    return resources(kind, metas, attribute("content"));
  };
  return uniqueBy(
    [
      ...resources("stylesheet", linksWithRel(document, "stylesheet"), attribute("href")),
      ...resources("script", tagsNamed(document, "script"), attribute("src")),
      ...previews("og:image"),
      ...previews("twitter:image"),
      ...resources("image", tagsNamed(document, "img"), (tag) => [tag.attributes.get("src"), ...srcset(tag)]),
    ],
    ({ kind, url }) => `${kind} ${url}`,
  );
}
