// Meta robots and X-Robots-Tag for one crawler. Restrictions add up, whatever their source or order.

import { uniqueBy } from "../core/collections.ts";
import { readDate, timeOf } from "../core/dates.ts";
import { clip, quote } from "../core/text.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { type ListedRule, PLAIN_RULES, parseDirectiveList, VALUED_RULES } from "./directive-list.ts";
import { keyword } from "./document.ts";
import { finding, type Page, type PageFinding, uncertainty } from "./page.ts";

export interface Directive {
  name: string;
  value: string | null;
  /** The tag or header line, as evidence. */
  source: string;
  line: number | null;
}

export interface Directives {
  /** Every rule that applies to the crawler. */
  rules: Directive[];
  /** The rule that keeps the page out of the index, if one does. */
  noindex: Directive | null;
  nofollow: boolean;
  /** The strictest of each; null where there is no limit. */
  maxSnippet: number | null;
  maxImagePreview: string | null;
  maxVideoPreview: number | null;
  unavailableAfter: string | null;
}

interface Source {
  text: string;
  line: number | null;
  rules: ListedRule[];
}

const KEEPS_OUT = /(?:^|[\s;])(?:noindex|none)(?:[\s;]|$)/;
const IMAGE_SIZES = ["none", "standard", "large"];

function unclearAddressee(source: string, line: number | null): PageFinding {
  const seen = `${clip(source)} does not name one crawler, so its noindex is not counted here.`;
  return uncertainty(
    "unclear-addressee",
    line,
    seen,
    'Use name="robots", or a header with no prefix, for all crawlers.',
  );
}

function sourcesOf({ headers, document }: Page, names: Set<string>, findings: PageFinding[]): Source[] {
  const sources: Source[] = [];
  for (const value of headers.get("x-robots-tag") ?? []) {
    const text = `X-Robots-Tag: ${clip(value, 200)}`;
    const all = parseDirectiveList(value, { addressed: true });
    if (all.some(({ crawler, name }) => crawler !== all[0]?.crawler && KEEPS_OUT.test(name))) {
      findings.push(
        uncertainty(
          "several-crawlers-in-header",
          null,
          `${quote(text)} names a crawler part-way along.`,
          "Send one header line for each crawler.",
        ),
      );
    }
    if (all.some(({ crawler, name }) => crawler === "*" && KEEPS_OUT.test(name)))
      findings.push(unclearAddressee(text, null));
    sources.push({ text, line: null, rules: all.filter(({ crawler }) => crawler === null || names.has(crawler)) });
  }
  for (const tag of document?.tags ?? []) {
    const isOurs = tag.name === "meta" && names.has(keyword(tag, "name"));
    const content = tag.attributes.get("content") ?? "";
    const hidden =
      tag.name === "noscript"
        ? /<meta\s[^<>]{0,200}noindex/i.test(tag.text)
        : isOurs && tag.place === "template" && /noindex/i.test(content);
    const isListed =
      tag.name === "meta" &&
      !isOurs &&
      keyword(tag, "name")
        .split(/[\s,]+/)
        .some((name) => names.has(name));
    if (isListed && /noindex/i.test(content))
      findings.push(unclearAddressee(`<meta name="${keyword(tag, "name")}">`, tag.line));
    if (hidden) {
      const place = tag.name === "noscript" ? "noscript" : "template";
      findings.push(
        uncertainty(
          `noindex-in-${place}`,
          tag.line,
          `A noindex tag stands inside <${place}>, and is not counted here.`,
          "Move it into the head, or remove it.",
        ),
      );
    } else if (isOurs && tag.place !== "template") {
      const text = `<meta name="${keyword(tag, "name")}" content="${clip(content, 200)}">`;
      sources.push({ text, line: tag.line, rules: parseDirectiveList(content, { addressed: false }) });
    }
  }
  return sources;
}

function dateOf({ value }: Directive): number | null {
  const date = readDate(value ?? "");
  return date && date !== "ambiguous" ? timeOf(date) : null;
}

function flawIn(rule: Directive): PageFinding | null {
  const { name, value, source, line } = rule;
  if (KEEPS_OUT.test(name) && !PLAIN_RULES.has(name)) {
    return uncertainty(
      "directive-separator",
      line,
      `The rules in ${source} are not separated by commas, so its noindex is not counted here.`,
      "Put commas between them.",
    );
  }
  if (name === "unavailable_after" && dateOf(rule) === null) {
    return finding(
      "invalid-directive",
      "warning",
      line,
      `The date in ${source} cannot be read, so Google drops the rule.`,
      "Write it as 2030-01-31.",
    );
  }
  const isValid =
    name === "max-image-preview" ? IMAGE_SIZES.includes(value?.toLowerCase() ?? "") : /^(?:-1|\d+)$/.test(value ?? "");
  if (name.startsWith("max-") && VALUED_RULES.has(name) && !isValid) {
    return finding(
      "invalid-directive",
      "warning",
      line,
      `${name} has no valid value in ${source}, so Google drops it.`,
    );
  }
  const isKnown = PLAIN_RULES.has(name) || VALUED_RULES.has(name);
  return isKnown
    ? null
    : finding("unknown-directive", "note", line, `Google does not know the rule ${quote(name)} in ${source}.`);
}

function smallest(values: (number | null)[]): number | null {
  return values.reduce(
    (least, value) => (value !== null && value >= 0 && (least === null || value < least) ? value : least),
    null,
  );
}

export function readDirectives(
  page: Page,
  crawler: Crawler,
  now: number,
): { directives: Directives; findings: PageFinding[] } {
  const findings: PageFinding[] = [];
  const names = new Set(["robots", crawler.name.toLowerCase(), ...crawler.metaNames]);
  const listed = sourcesOf(page, names, findings).flatMap(({ text, line, rules }) =>
    rules.map(({ name, value }): Directive => ({ name, value, source: text, line })),
  );
  const rules = uniqueBy(listed, ({ name, value }) => `${name}:${value}`).filter((rule) => {
    const flaw = flawIn(rule);
    if (flaw) findings.push(flaw);
    return !flaw;
  });
  const named = (...wanted: string[]): Directive[] => rules.filter(({ name }) => wanted.includes(name));
  const numbers = (name: string): number[] => named(name).map(({ value }) => Number(value));
  const expiry = smallest(named("unavailable_after").map(dateOf));
  const expired = named("unavailable_after").find((rule) => (dateOf(rule) ?? Infinity) < now);
  const imageSizes = named("max-image-preview").map(({ value }) => value?.toLowerCase());
  const directives = {
    rules,
    noindex: named("noindex")[0] ?? named("none")[0] ?? expired ?? null,
    nofollow: named("nofollow", "none").length > 0,
    maxSnippet: named("nosnippet").length > 0 ? 0 : smallest(numbers("max-snippet")),
    maxImagePreview: IMAGE_SIZES.find((size) => imageSizes.includes(size)) ?? null,
    maxVideoPreview: smallest(numbers("max-video-preview")),
    unavailableAfter: expiry === null ? null : new Date(expiry).toISOString(),
  };
  if (directives.noindex && directives.noindex.name !== "noindex" && crawler.operator !== "Google") {
    const message = `Google documents ${directives.noindex.name}. Whether ${crawler.name} honours it is uncertain.`;
    findings.push(
      finding(
        "directive-unverified",
        "warning",
        directives.noindex.line,
        message,
        "Use noindex, which all of them read.",
      ),
    );
  }
  return { directives, findings: [...findings, ...remarks(directives)] };
}

function remarks({ noindex, nofollow, maxSnippet, unavailableAfter }: Directives): PageFinding[] {
  if (noindex) return [];
  const notes: [boolean, string, string][] = [
    [nofollow, "nofollow", "The links on this page are not followed. The page itself can still be indexed."],
    [maxSnippet === 0, "no-snippet", "Results show no text from this page, and AI Overviews do not draw on it."],
    [unavailableAfter !== null, "unavailable-after", `The page drops out of results after ${unavailableAfter}.`],
  ];
  return notes.filter(([applies]) => applies).map(([, id, message]) => finding(id, "note", null, message));
}
