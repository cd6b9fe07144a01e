import { uniqueBy } from "../core/collections.ts";
import { clip, list, quote } from "../core/text.ts";
import { addressOf, httpUrl, isAbsoluteUrl } from "../core/url.ts";
import { linksWithRel } from "./document.ts";
import { headerLinks } from "./link-header.ts";
import { baseOf, finding, type Page, type PageFinding, uncertainty } from "./page.ts";

export interface Canonical {
  url: string;
  source: "element" | "header";
  line: number | null;
}

interface Candidate extends Pick<Canonical, "source" | "line"> {
  href: string;
  base: URL;
}

/** Google does not use a canonical link that has one of these. */
const VOIDING_ATTRIBUTES = ["hreflang", "lang", "media", "type"];

function elementCandidates(page: Page, findings: PageFinding[]): Candidate[] {
  const base = baseOf(page);
  return linksWithRel(page.document, "canonical").flatMap(({ attributes, place, line }): Candidate[] => {
    const href = attributes.get("href");
    const voiding = VOIDING_ATTRIBUTES.find((name) => attributes.has(name));
    if (place !== "head") {
      const start = page.document?.bodyStart;
      const cause =
        start && start.name !== "<link>"
          ? ` The body starts at ${start.name}${start.line ? ` on line ${start.line}` : ""}.`
          : "";
      findings.push(
        finding(
          "canonical-outside-head",
          "warning",
          line,
          `The canonical link is not in the head, so Google ignores it.${cause}`,
          "Move it to the top of the head. An img, div or stray text there ends the head early.",
        ),
      );
    } else if (voiding) {
      findings.push(
        finding(
          "canonical-ignored",
          "warning",
          line,
          `The canonical link has a ${voiding} attribute, so Google does not use it.`,
          `Remove ${voiding}.`,
        ),
      );
    } else if (href !== undefined) return [{ href: href.trim(), base, source: "element", line }];
    return [];
  });
}

/** The canonical URL that the page declares, or null where it declares none that counts. */
export function readCanonical(page: Page): { canonical: Canonical | null; findings: PageFinding[] } {
  const findings: PageFinding[] = [];
  const inHeaders = headerLinks(page.headers, "canonical")
    .filter(({ parameters }) => !VOIDING_ATTRIBUTES.some((name) => parameters.has(name)))
    .map(({ href }): Candidate => ({ href, base: page.url, source: "header", line: null }));
  const declared = [...elementCandidates(page, findings), ...inHeaders].flatMap(
    ({ href, base, source, line }): Canonical[] => {
      const url = httpUrl(href, base);
      if (!url)
        findings.push(
          finding("canonical-invalid", "warning", line, `The canonical ${quote(href)} is not an http(s) URL.`),
        );
      else if (!isAbsoluteUrl(href)) {
        findings.push(
          finding(
            "canonical-relative",
            "note",
            line,
            `The canonical ${quote(href)} is relative. Google resolves it, but so will any copy of the site.`,
            "Write the full URL.",
          ),
        );
      }
      return url ? [{ url: addressOf(url), source, line }] : [];
    },
  );
  const [canonical = null, ...others] = uniqueBy(declared, ({ url }) => url);
  if (!canonical || others.length === 0) return { canonical, findings };
  const urls = list(
    [canonical, ...others].map(({ url, source }) => `${clip(url)} (${source})`),
    3,
  );
  findings.push(
    uncertainty(
      "canonical-conflict",
      canonical.line,
      `The page names different canonicals, so none is counted: ${urls}.`,
      "Keep one.",
    ),
  );
  return { canonical: null, findings };
}
