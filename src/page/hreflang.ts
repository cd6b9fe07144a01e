import { hreflangProblem } from "../core/hreflang.ts";
import { quote } from "../core/text.ts";
import { addressOf, httpUrl, isAbsoluteUrl } from "../core/url.ts";
import { linksWithRel } from "./document.ts";
import { headerLinks } from "./link-header.ts";
import { baseOf, finding, type Page, type PageFinding } from "./page.ts";

export function* hreflangFindings(page: Page): Iterable<PageFinding> {
  const base = baseOf(page);
  const alternates = [
    ...linksWithRel(page.document, "alternate").map(({ attributes, line, place }) => ({
      code: attributes.get("hreflang"),
      href: attributes.get("href")?.trim() ?? "",
      line,
      counts: place === "head",
    })),
    ...headerLinks(page.headers, "alternate").map(({ href, parameters }) => ({
      code: parameters.get("hreflang"),
      href,
      line: null,
      counts: true,
    })),
  ];
  const own = addressOf(page.url);
  let listed = 0;
  let listsItself = false;
  for (const { code, href, line, counts } of alternates) {
    if (code === undefined) continue;
    if (!counts) {
      yield finding(
        "hreflang-outside-head",
        "warning",
        line,
        `The hreflang link for ${quote(code)} is not in the head, so Google ignores it.`,
        "Move it into the head.",
      );
      continue;
    }
    const problem = hreflangProblem(code);
    if (problem)
      yield finding("hreflang-invalid", "warning", line, `Google cannot use hreflang ${quote(code)}: ${problem}.`);
    if (!isAbsoluteUrl(href)) {
      yield finding(
        "hreflang-relative",
        "warning",
        line,
        `The hreflang link ${quote(href)} is not a full URL.`,
        "Write it with scheme and host.",
      );
    }
    const url = httpUrl(href, base);
    listed++;
    listsItself ||= url !== null && addressOf(url) === own;
  }
  if (listed > 0 && !listsItself) {
    yield finding(
      "hreflang-no-self",
      "warning",
      null,
      "The hreflang links do not include this page itself.",
      "Each language version must list itself and all the others.",
    );
  }
}
