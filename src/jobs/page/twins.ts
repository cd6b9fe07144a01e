// Pages of one run that have the same title and text, as when a site sends one notice for all of them.

import type { PageResult } from "../../checks/page/judge.ts";
import { areVersions, copyKeyOf, type Version, versionOf } from "../../checks/site/copies.ts";
import type { JudgedPage } from "../../checks/site/graph.ts";
import { DUPLICATE_PAGE } from "../../checks/sitemap/pages.ts";
import { clip } from "../../core/text.ts";
import { urlOf } from "../../core/url.ts";

/** Results are given out as they come, so only the later page is told of the earlier, and no state changes. */
export class Twins {
  readonly #first = new Map<string, Version & { url: string }>();

  /** `final` is the page at its final URL. A copy on another origin, such as a preview's, does not count. */
  findingsOn(final: JudgedPage): PageResult["findings"] {
    const [{ url }, key] = [final.page, copyKeyOf(final)];
    if (!key) return [];
    const [place, version] = [`${urlOf(url).origin} ${key}`, versionOf(final)];
    const first = this.#first.get(place);
    if (!first) this.#first.set(place, { ...version, url });
    if (!first || first.url === url || areVersions(first, version)) return [];
    const { id, severity, fix } = DUPLICATE_PAGE;
    const message = `It has the same title and text as ${clip(first.url)}, so Google will index only one of them.`;
    return [{ id, severity, line: null, message, fix }];
  }
}
