import type { VNode } from "preact";
import type { Block } from "../../report/blocks.ts";
import { toHtml } from "../../report/html.ts";

/** The one place where the page sets markup. `toHtml` escapes all text, and a fetched page is never among it. */
export function Report({ blocks }: { blocks: readonly Block[] | undefined }): VNode | null {
  if (!blocks?.length) return null;
  return <div class="report" dangerouslySetInnerHTML={{ __html: toHtml(blocks) }} />;
}
