import { PAGE_LIMITS } from "../core/limits.ts";
import { byteSize, clip } from "../core/text.ts";
import { type HtmlDocument, keyword, type Tag, tagsNamed } from "./document.ts";
import { finding, type Page, type PageFinding } from "./page.ts";

/** With less visible text than this, scripts probably draw the page. */
const SHELL_TEXT = 30;

export function titleOf(document: HtmlDocument | null): string | null {
  return clip(tagsNamed(document, "title")[0]?.text.replace(/\s+/g, " ").trim() ?? "", 500) || null;
}

function* contentFindings(document: HtmlDocument): Iterable<PageFinding> {
  if (
    document.textLength < SHELL_TEXT &&
    tagsNamed(document, "h1").length === 0 &&
    tagsNamed(document, "script").length > 0
  ) {
    yield finding(
      "app-shell",
      "warning",
      null,
      "The HTML looks like an empty application shell. This check does not run scripts, so it misses whatever they add, a noindex included.",
      "See the rendered page in Search Console's URL Inspection, or render it on the server.",
    );
  } else if (document.textLength === 0 && tagsNamed(document, "img").length === 0) {
    yield finding("empty-page", "warning", null, "The page has no text, so Google may count it as a soft 404.");
  }
}

/** What search results are made from. Findings, not a score: none of these decides whether a page is indexed. */
export function* basicFindings({ document, truncated }: Page): Iterable<PageFinding> {
  if (!document) return;
  if (truncated) {
    yield finding(
      "too-large",
      "warning",
      null,
      `The page is over ${byteSize(PAGE_LIMITS.bytes)}. Googlebot reads no further, and neither did this check.`,
      "Move inline data and scripts into files.",
    );
  }
  if (document.stoppedAt) return;
  yield* contentFindings(document);

  const metas = (name: string): Tag[] => tagsNamed(document, "meta").filter((tag) => keyword(tag, "name") === name);
  const repeats: [string, Tag[]][] = [
    ["title", tagsNamed(document, "title")],
    ["description", metas("description")],
    ["h1", tagsNamed(document, "h1")],
  ];
  if (!titleOf(document))
    yield finding("missing-title", "warning", null, "The page has no title, so Google makes one up.", "Add a <title>.");
  if (!metas("description").some((tag) => keyword(tag, "content"))) {
    yield finding(
      "missing-description",
      "note",
      null,
      "There is no meta description, so the snippet comes from the page's text.",
      'Add <meta name="description" content="…">.',
    );
  }
  if (tagsNamed(document, "h1").length === 0) yield finding("missing-h1", "note", null, "The page has no h1 heading.");
  for (const [name, [, second]] of repeats) {
    if (second) yield finding(`several-${name}s`, "note", second.line, `The page has more than one ${name}.`);
  }
  if (!tagsNamed(document, "html").some((tag) => keyword(tag, "lang"))) {
    yield finding(
      "missing-lang",
      "note",
      null,
      "The html element has no lang. Google does not use it, but screen readers do.",
      'Write <html lang="…">.',
    );
  }
  if (metas("viewport").length === 0) {
    yield finding(
      "missing-viewport",
      "note",
      null,
      "There is no viewport tag, so phones show the page at desktop width.",
      'Add <meta name="viewport" content="width=device-width, initial-scale=1">.',
    );
  }
}
