// Google's image, video, news and hreflang extensions, as its pages describe them. Other namespaces are passed over.

import { groupBy } from "../../core/collections.ts";
import { figure, quote } from "../../core/text.ts";
import { httpUrl, isAbsoluteUrl } from "../../core/url.ts";
import type { Entry, Tag } from "../../sitemap/facts.ts";
import { EXTENSION_PREFIXES, EXTENSIONS, type Extension } from "../../sitemap/protocol.ts";
import type { Problem } from "../rule.ts";
import { w3cTime } from "./subjects.ts";

/** What a value must be, in words and as a test. */
type Value = [wanted: string, isValid: (tag: Tag, entry: Entry) => boolean];

interface Element {
  /** Required child tags. "a or b" needs only one of the two. */
  required: string[];
  values: Record<string, Value | null>;
}

export const MOST_IMAGES = 1000;
const MOST_VIDEO_TAGS = 32;

function matching(wanted: string, pattern: RegExp): Value {
  return [wanted, ({ text }) => pattern.test(text)];
}

function upTo(length: number): Value {
  return [`at most ${figure(length)} characters`, ({ text }) => text.length <= length];
}

function between(least: number, most: number, what: string, form: RegExp): Value {
  return [
    `${what} from ${least} to ${figure(most)}`,
    ({ text }) => form.test(text) && Number(text) >= least && Number(text) <= most,
  ];
}

function relation(what: string, item: RegExp): Value {
  return [
    `${what} with spaces between, and relationship="allow" or "deny"`,
    ({ text, attributes }) =>
      /^(?:allow|deny)$/.test(attributes.relationship ?? "") && text.split(/\s+/).every((each) => item.test(each)),
  ];
}

const FULL_URL: Value = ["a full URL", ({ text }) => isAbsoluteUrl(text) || /^ftp:\/\/\S+$/i.test(text)];
const VIDEO_URL: Value = [
  "a full URL, and not the page's own",
  (tag, entry) => FULL_URL[1](tag, entry) && tag.text !== entry.loc,
];
const DATE: Value = [
  "a date such as 2026-01-31 or 2026-01-31T09:30:00+01:00",
  ({ text }) => /^.{10}/.test(text) && w3cTime(text) !== null,
];
const YES_OR_NO = matching("yes or no", /^(?:yes|no)$/i);

/** A null value accepts any text: the tag is free text, or Google no longer reads it. */
const ELEMENTS: Partial<Record<Extension, Element>> = {
  image: {
    required: ["loc"],
    values: { loc: FULL_URL, caption: null, geo_location: null, title: null, license: null },
  },
  video: {
    required: ["thumbnail_loc", "title", "description", "content_loc or player_loc"],
    values: {
      thumbnail_loc: FULL_URL,
      title: null,
      description: upTo(2048),
      content_loc: VIDEO_URL,
      player_loc: VIDEO_URL,
      duration: between(1, 28_800, "whole seconds", /^\d+$/),
      expiration_date: DATE,
      publication_date: DATE,
      rating: between(0, 5, "a number", /^[\d.]+$/),
      view_count: matching("a whole number", /^\d+$/),
      family_friendly: YES_OR_NO,
      requires_subscription: YES_OR_NO,
      live: YES_OR_NO,
      restriction: relation("two-letter country codes", /^(?:[A-Z]{2})?$/),
      platform: relation("web, mobile or tv", /^(?:web|mobile|tv|)$/),
      uploader: [
        "at most 255 characters, with any info URL on the page's domain",
        ({ text, attributes: { info } }, { loc }) =>
          text.length <= 255 && (info === undefined || domainOf(info) === domainOf(loc)),
      ],
      ...Object.fromEntries(["tag", "category", "gallery_loc", "price", "tvshow", "id"].map((name) => [name, null])),
    },
  },
  news: {
    required: ["name", "language", "publication_date", "title"],
    values: {
      language: matching("a language code of two or three letters, zh-cn or zh-tw", /^(?:[a-z]{2,3}|zh-cn|zh-tw)$/i),
      publication_date: DATE,
      ...Object.fromEntries(
        ["name", "title", "genres", "keywords", "stock_tickers", "access"].map((name) => [name, null]),
      ),
    },
  },
};

const REPEATABLE = new Set(["tag", "price", "id"]);

function domainOf(url: string): string | undefined {
  return httpUrl(url)?.hostname.split(".").slice(-2).join(".");
}

/** The extension that a tag belongs to, guessed from a misspelt namespace or the prefix if need be. */
export function extensionOf({ namespace, name }: Tag): Extension | undefined {
  if (namespace === null) return undefined;
  const exact = EXTENSION_PREFIXES.get(namespace);
  if (exact) return exact;
  const meant =
    /(?<=sitemaps?[-/_])(?:image|video|news)|xhtml/i.exec(namespace)?.[0].toLowerCase() ?? name.split(":", 1).join();
  return Object.hasOwn(EXTENSIONS, meant) ? (meant as Extension) : undefined;
}

export function tagsOf({ tags = [] }: Entry, extension: Extension): Tag[] {
  const local = extension === "xhtml" ? "link" : extension;
  return tags.filter((tag) => tag.local === local && extensionOf(tag) === extension);
}

export function alternatesIn(entry: Entry): Tag[] {
  return tagsOf(entry, "xhtml").filter(({ attributes }) => attributes.rel === "alternate");
}

interface Item {
  tag: Tag;
  element: Element;
  fields: Tag[];
}

/** An entry's images, videos and news items. */
function itemsOf({ tags = [] }: Entry): Item[] {
  return tags.flatMap((tag) => {
    const element = extensionOf(tag) === tag.local ? ELEMENTS[tag.local as Extension] : undefined;
    if (!element) return [];
    const fields = tag.children.flatMap((child) => (child.local === "publication" ? child.children : child));
    return { tag, element, fields: fields.filter(({ namespace }) => namespace === tag.namespace) };
  });
}

export function* missingFields(entry: Entry): Iterable<Problem> {
  for (const { tag, element, fields } of itemsOf(entry)) {
    for (const names of element.required) {
      if (!fields.some(({ local, text }) => text && names.split(" or ").includes(local)))
        yield { line: tag.line, cause: `${tag.local} ${names}`, message: `A <${tag.name}> has no ${names}.` };
    }
  }
}

export function* invalidFields(entry: Entry): Iterable<Problem> {
  for (const { tag, element, fields } of itemsOf(entry)) {
    for (const field of fields) {
      const { local, name, text, line } = field;
      const value = Object.hasOwn(element.values, local) && element.values[local];
      const isMissing = text === "" && element.required.some((names) => names.includes(local));
      if (value && !isMissing && !value[1](field, entry))
        yield {
          line,
          cause: `${tag.local} ${local}`,
          message: `<${name}> is ${quote(text)}, and must be ${value[0]}.`,
        };
    }
    if (fields.filter(({ local }) => local === "tag").length > MOST_VIDEO_TAGS)
      yield { line: tag.line, cause: "video tag", message: `A video has over ${MOST_VIDEO_TAGS} tags.` };
  }
}

export function unknownFields(entry: Entry): Tag[] {
  return itemsOf(entry).flatMap(({ element, fields }) =>
    fields.filter(({ local }) => !Object.hasOwn(element.values, local)),
  );
}

export function repeatedFields(entry: Entry): Tag[] {
  const seconds = itemsOf(entry).flatMap(({ fields }) =>
    [...groupBy(fields, ({ local }) => local).values()].flatMap((same) => same[1] ?? []),
  );
  return [...seconds.filter(({ local }) => !REPEATABLE.has(local)), ...tagsOf(entry, "news").slice(1, 2)];
}
