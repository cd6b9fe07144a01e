// Tells from its text that an inline script may take the page out of search. Only running it shows whether it does.

/** Frameworks put a noindex in the data of their page for errors, so the script must also change the document. */
const CHANGES_TAGS =
  /createElement\(|insertAdjacentHTML\(|document\.write\(|setAttribute\(|\.(?:append|attr)\(|\.content\s*=/;
const LONGEST_SCRIPT = 2000;
const MOST_TRIED = 20;

function mayAddNoindex(html: string): boolean {
  for (const { index } of [...html.matchAll(/noindex/g)].slice(0, MOST_TRIED)) {
    const before = html.slice(Math.max(0, index - LONGEST_SCRIPT), index);
    const [start, after] = [before.lastIndexOf("<script"), html.slice(index, index + LONGEST_SCRIPT)];
    const end = after.indexOf("</script");
    if (
      start > before.lastIndexOf("</script") &&
      end >= 0 &&
      CHANGES_TAGS.test(before.slice(start) + after.slice(0, end))
    )
      return true;
  }
  return false;
}

const SHORT_SCRIPT = /<script(?:\s[^<>]{0,200})?>((?:[^<]|<(?!\/script)){1,600})<\/script/g;
const REDIRECT = /(?:^|[\s;{)]|\b(?:window|document|top)\.)location(?:(?:\.href)?\s?=(?!=)|\.(?:replace|assign)\()/;
/** It waits for an event, or acts only on http, in a frame, or for a fragment or a query. */
const NOT_ON_LOAD =
  /function|=>|\b(?:var|let|const) location|location\.(?:protocol|hash|search)|\bif\s?\([^)]{0,40}\b(?:top|parent)\b/;

function mayRedirect(html: string): boolean {
  if (!/location(?:\.href)?\s?=|location\.(?:replace|assign)/.test(html)) return false;
  return [...html.matchAll(SHORT_SCRIPT)].some(([, code = ""]) => REDIRECT.test(code) && !NOT_ON_LOAD.test(code));
}

export function inlineEffectIn(html: string): "noindex" | "redirect" | undefined {
  return mayAddNoindex(html) ? "noindex" : mayRedirect(html) ? "redirect" : undefined;
}
