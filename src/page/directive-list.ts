// The comma-separated rules of a robots meta tag or of one X-Robots-Tag line.

export interface ListedRule {
  /** The crawler named before it in a header; null for everyone. */
  crawler: string | null;
  name: string;
  value: string | null;
}

/** Rules that take a value after a colon, and so must not be mistaken for a `crawler:` prefix. */
export const VALUED_RULES = new Set(["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"]);

export const PLAIN_RULES = new Set(
  "all index follow noindex nofollow none nosnippet indexifembedded noimageindex notranslate noarchive nocache nositelinkssearchbox".split(
    " ",
  ),
);

function splitAtColon(text: string): [string, string | null] {
  const colon = text.indexOf(":");
  return colon < 0 ? [text.trim(), null] : [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
}

/** A date can have a comma in it: "Mon, 04 Mar 2019", "March 4, 2019". */
function continuesDate(previous: ListedRule | undefined, part: string): previous is ListedRule {
  return (
    previous?.name === "unavailable_after" &&
    (previous.value?.length ?? 0) < 40 &&
    /^\s*(?:\d|[a-z]{3,9}\.? \d)/i.test(part)
  );
}

/** With `addressed`, a leading `crawler:` applies to the rest of the line, or up to the next one. */
export function parseDirectiveList(text: string, { addressed }: { addressed: boolean }): ListedRule[] {
  const rules: ListedRule[] = [];
  let crawler: string | null = null;
  for (const part of text.split(",")) {
    const previous = rules.at(-1);
    if (continuesDate(previous, part)) {
      previous.value += `,${part.trimEnd()}`;
      continue;
    }
    let [name, value] = splitAtColon(part);
    if (addressed && value !== null && /^[\w.*-]+$/.test(name) && !VALUED_RULES.has(name.toLowerCase())) {
      crawler = name.toLowerCase();
      [name, value] = splitAtColon(value);
    }
    if (name) rules.push({ crawler, name: name.toLowerCase(), value });
  }
  return rules;
}
