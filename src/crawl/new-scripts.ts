// A sample of renders says nothing about a script that none of its pages loads.

import type { Visit } from "../checks/page/visit.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { detached } from "../core/text.ts";
import { httpUrl } from "../core/url.ts";

export class NewScripts {
  readonly #known = new Set<string>();
  #renders = 0;

  /** Whether the page was not rendered and should be, since it is the first to load some script. */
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
    const isNew = !first.scripts && this.#known.size > before;
    if (isNew) this.#renders++;
    return isNew;
  }
}
