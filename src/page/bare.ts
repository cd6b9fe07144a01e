// Tells a page that has its site's header and footer, and nothing between them.

import type { DocumentFacts } from "./facts.ts";

/** A template alone has less text than this. */
export const TEMPLATE_TEXT = 1000;

/** Pages that are only a heading and links, or others' text, by design. */
export const LISTING =
  /\/(?:tags?|categor(?:y|ies)|authors?|archives?|series|topics?|page)\/|\/\d{4}(?:\/\d\d){0,2}\/$/;

/** What stands between a page's name and its site's in a title. */
export const TITLE_SEPARATOR = /\s[-|–—·•»«:]{1,2}\s/;

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * For a page with no paragraph, whose whole text is `text`: it has no image but a logo, no h1 but the site's name, and
 * nowhere says what the start of its title says.
 */
export function lacksSubject(
  { titles, headings, images }: Pick<DocumentFacts, "titles" | "headings" | "images">,
  text: string,
): boolean {
  const [subject = "", ...site] = (titles.find(({ text }) => TITLE_SEPARATOR.test(text))?.text ?? "")
    .split(TITLE_SEPARATOR)
    .map(letters);
  return (
    site.length > 0 &&
    images.length <= 1 &&
    headings.every((heading) => site.includes(letters(heading.text))) &&
    !letters(text).includes(subject)
  );
}
