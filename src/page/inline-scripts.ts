// Tells from its text that an inline script may add a noindex. Only running it shows whether it does.

/** Frameworks put a noindex in the data of their page for errors, so the script must also change the document. */
const CHANGES_TAGS =
  /createElement\(|insertAdjacentHTML\(|document\.write\(|setAttribute\(|\.(?:append|attr)\(|\.content\s*=/;
const LONGEST_SCRIPT = 2000;
const MOST_TRIED = 20;

export function mayAddNoindex(html: string): boolean {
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
