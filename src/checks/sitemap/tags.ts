// The elements of an entry, beyond its URL.

import { groupBy } from "../../core/collections.ts";
import { hreflangProblem } from "../../core/hreflang.ts";
import { clip, figure, quote } from "../../core/text.ts";
import { isAbsoluteUrl, spell, toTarget } from "../../core/url.ts";
import type { Tag } from "../../sitemap/facts.ts";
import { EXTENSIONS, isValidHint } from "../../sitemap/protocol.ts";
import { rulesAbout } from "../rule.ts";
import { HOME, listing, SOUND } from "./examples.ts";
import {
  alternatesIn,
  extensionOf,
  invalidFields,
  MOST_IMAGES,
  missingFields,
  repeatedFields,
  tagsOf,
  unknownFields,
} from "./extensions.ts";
import { WRONG_NAMESPACE } from "./file.ts";
import type { ListedEntry } from "./subjects.ts";

type TaggedEntry = Pick<ListedEntry, "entry" | "kind" | "url">;

const rule = rulesAbout<TaggedEntry>();

const ENTRY_NAMES = {
  urlset: "A <url> has no <loc>",
  sitemapindex: "A <sitemap> has no <loc>",
  rss: "An <item> has no link",
  atom: "An <entry> has no link",
  text: "",
};

function link(code: string, href = "https://example.com/"): string {
  return `${HOME}<xhtml:link rel="alternate" hreflang="${code}" href="${href}"/>`;
}

function isField({ local, namespace }: Tag, { kind }: TaggedEntry): boolean {
  return (
    namespace === null &&
    (local === "loc" || local === "lastmod" || (kind === "urlset" && (local === "changefreq" || local === "priority")))
  );
}

/** These rules find nothing in the usual entry, which has a loc and no `tags`. */
export const TAG_RULES = [
  rule({
    ...WRONG_NAMESPACE,
    *check({ entry: { tags = [] } }) {
      for (const tag of tags) {
        const meant = extensionOf(tag);
        if (!meant || tag.namespace === EXTENSIONS[meant]) continue;
        const message = `The namespace ${quote(tag.namespace ?? "")} of <${clip(tag.name)}> is not that of Google's ${meant === "xhtml" ? "hreflang" : meant} extension.`;
        yield { line: tag.line, cause: meant, message, fix: `Write xmlns:${meant}="${EXTENSIONS[meant]}".` };
      }
    },
  }),
  rule({
    id: "missing-tag",
    severity: "error",
    explanation:
      "An entry has no loc, or an image, a video, a news item or an alternate link lacks a part that Google requires.",
    fix: "Add it.",
    bad: listing(`${HOME}<image:image></image:image>`),
    good: listing(`${HOME}<image:image><image:loc>https://example.com/a.png</image:loc></image:image>`),
    *check({ entry, kind }) {
      if (!entry.loc && !entry.misplaced) yield { message: `${ENTRY_NAMES[kind]}.` };
      yield* missingFields(entry);
      for (const { attributes, line } of alternatesIn(entry)) {
        if (!attributes.href) yield { line, cause: "href", message: "An alternate link has no href." };
        if (attributes.hreflang === undefined && attributes.media === undefined)
          yield { line, cause: "hreflang", message: "An alternate link has no hreflang." };
      }
    },
  }),
  rule({
    id: "repeated-tag",
    severity: "error",
    explanation: "A tag that may stand once in an entry stands there twice.",
    fix: "Keep one.",
    bad: listing(HOME + HOME),
    good: SOUND,
    check(listed) {
      const fields = groupBy(listed.entry.tags?.filter((tag) => isField(tag, listed)) ?? [], ({ local }) => local);
      const repeats = [...fields].flatMap(
        ([local, same]) => same[local === "loc" || local === "lastmod" ? 0 : 1] ?? [],
      );
      return [...repeats, ...repeatedFields(listed.entry)].map(({ name, line }) => ({
        line,
        cause: name,
        message: `One entry has more than one <${name}>.`,
      }));
    },
  }),
  rule({
    id: "unknown-tag",
    severity: "warning",
    explanation: "A tag is not part of the protocol or of its extension, or does not belong where it stands.",
    fix: "Remove it, or put it in a namespace of its own.",
    bad: listing(`${HOME}<title>Home</title>`),
    good: SOUND,
    check(listed) {
      const { entry, kind } = listed;
      if (entry.misplaced)
        return {
          cause: `${entry.misplaced} as an entry`,
          message: `<${clip(entry.misplaced)}> does not belong in <${kind}>.`,
        };
      const unknown = entry.tags?.filter((tag) => tag.namespace === null && !isField(tag, listed)) ?? [];
      return [...unknown, ...unknownFields(entry)].map(({ name, line }) => ({
        line,
        cause: name,
        message: `<${clip(name)}> is not part of the sitemap protocol.`,
      }));
    },
  }),
  rule({
    id: "invalid-value",
    severity: "error",
    explanation:
      "A changefreq, a priority, or a value of an image, a video or a news item is not one that Google's pages allow.",
    fix: "Correct it or leave it out.",
    bad: listing(`${HOME}<priority>2</priority>`),
    good: listing(`${HOME}<priority>0.8</priority>`),
    *check({ entry }) {
      for (const { local, namespace, text, line } of entry.tags ?? []) {
        if (namespace !== null || (local !== "changefreq" && local !== "priority") || isValidHint(local, text))
          continue;
        const wanted = local === "priority" ? "between 0.0 and 1.0" : "a word such as daily or weekly";
        yield { line, cause: local, message: `The ${local} ${quote(text)} is not ${wanted}.` };
      }
      yield* invalidFields(entry);
      const extra = tagsOf(entry, "image")[MOST_IMAGES];
      if (extra)
        yield { line: extra.line, cause: "images", message: `One URL has over ${figure(MOST_IMAGES)} images.` };
    },
  }),
  rule({
    id: "invalid-hreflang",
    severity: "warning",
    explanation:
      "An alternate link's code is no language that Google knows, its href is not a full URL, it also has media, or the links leave out the page itself.",
    fix: "Give each version, the page itself too, a code such as en or en-GB and a full URL.",
    bad: listing(link("en-UK")),
    good: listing(link("en-GB")),
    *check({ entry, url }) {
      const links = alternatesIn(entry).filter(({ attributes }) => attributes.hreflang !== undefined);
      for (const {
        line,
        attributes: { hreflang: code = "", href, media },
      } of links) {
        const problem = hreflangProblem(code);
        if (problem) yield { line, cause: code, message: `Google cannot use hreflang ${quote(code)}: ${problem}.` };
        if (href && !isAbsoluteUrl(href))
          yield { line, cause: "relative", message: `The hreflang link ${quote(href)} is not a full URL.` };
        if (media !== undefined)
          yield { line, cause: "media", message: `The hreflang link for ${quote(code)} also has a media attribute.` };
      }
      const targets = links.flatMap(({ attributes: { href = "" } }) => (isAbsoluteUrl(href) && toTarget(href)) || []);
      if (targets.length > 0 && targets.length === links.length && !targets.some((target) => spell(target) === url))
        yield { cause: "no self", message: `The hreflang links of ${clip(url)} do not include that page itself.` };
    },
  }),
] as const;
