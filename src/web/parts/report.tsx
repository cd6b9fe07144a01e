import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Block } from "../../report/blocks.ts";
import { toHtml } from "../../report/html.ts";

/** The only place that sets raw HTML. `toHtml` escapes all text, and a fetched page's markup is never passed. */
export function Report({ blocks }: { blocks: readonly Block[] | undefined }): VNode | null {
  const html = useMemo(() => toHtml(blocks ?? []), [blocks]);
  return html ? <div class="report" dangerouslySetInnerHTML={{ __html: html }} /> : null;
}
