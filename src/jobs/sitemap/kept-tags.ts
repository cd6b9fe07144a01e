// A new sitemap keeps an entry's images, videos and alternates as they were, mistakes included.

import { FindingLog } from "../../checks/log.ts";
import { TAG_RULES } from "../../checks/sitemap/tags.ts";
import { chunksOf } from "../../core/streams.ts";
import { clip, count } from "../../core/text.ts";
import { spell, toTarget } from "../../core/url.ts";
import { readSitemap } from "../../sitemap/read.ts";

/** Checks those tags in the files that are written. */
export class KeptTags {
  readonly #log = new FindingLog<string>(() => (this.#hasMistake = true));
  #hasMistake = false;
  #urls = 0;

  async check(urlset: Uint8Array): Promise<void> {
    await readSitemap(chunksOf(urlset), async (entries, kind) => {
      for (const entry of entries) {
        const target = entry.tags && toTarget(entry.loc);
        if (!target) continue;
        this.#hasMistake = false;
        this.#log.run(TAG_RULES, { entry, kind, url: spell(target) }, { url: entry.loc });
        if (this.#hasMistake) this.#urls++;
      }
    });
  }

  notice(): string | undefined {
    const [first] = this.#log.findings[0]?.occurrences ?? [];
    const which = count(this.#urls, "URL keeps", "URLs keep");
    return first && `${which} tags that the sitemap check rejects, such as ${clip(first.url)}: ${first.message}`;
  }
}
