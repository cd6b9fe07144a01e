// A sample of renders says nothing about a script that none of its pages loads.

import type { Visit } from "../checks/page/visit.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { detached } from "../core/text.ts";
import { httpUrl } from "../core/url.ts";

export class NewScripts {
  readonly #known = new Set<string>();
  #mostInline = 0;
  #renders = 0;

  /** Whether the page was not rendered and should be, since it is the first to load some script, or to have so many inline ones. */
  callForRender({ steps: [first] }: Visit): boolean {
    if (first.kind !== "page" || first.page.status !== 200 || this.#renders >= RENDER_LIMITS.forNewScripts)
      return false;
    const { document, base } = first.scripts?.served ?? first.page;
    const before = this.#known.size;
    for (const [src] of document?.scripts ?? []) {
      const url = httpUrl(src, base);
      const key = url && url.origin + url.pathname;
      if (key && !this.#known.has(key)) this.#known.add(detached(key));
    }
    const inline = (document?.scriptCount ?? 0) - (document?.scripts.length ?? 0);
    const isNew = !first.scripts && (this.#known.size > before || inline > this.#mostInline);
    this.#mostInline = Math.max(this.#mostInline, inline);
    if (isNew) this.#renders++;
    return isNew;
  }
}
