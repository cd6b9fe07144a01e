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

/** A script that is one statement, which leaves the page. */
const ONLY_REDIRECT =
  /<script(?:\s[^<>]{0,200})?>\s{0,100}(?:(?:window|document|top)\.)?location(?:(?:\.href)?\s?=(?!=)|\.(?:replace|assign)\()[^<;\n]{1,500};?\s{0,100}<\/script/;

export function inlineEffectIn(html: string): "noindex" | "redirect" | undefined {
  return mayAddNoindex(html) ? "noindex" : ONLY_REDIRECT.test(html) ? "redirect" : undefined;
}
