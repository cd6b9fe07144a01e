// An entry's URL and date.

import { SITEMAP_LIMITS } from "../../core/limits.ts";
import { hasScheme } from "../../core/site.ts";
import { clip, figure, quote } from "../../core/text.ts";
import { LOCAL_ADDRESS_FIX, localAddressProblem } from "../local-address.ts";
import { rulesAbout } from "../rule.ts";
import { HOME, index, listing, SOUND, urlset } from "./examples.ts";
import { alternatesIn } from "./extensions.ts";
import { type Child, isFuture, type ListedEntry, w3cTime } from "./subjects.ts";

const rule = rulesAbout<ListedEntry>();
const childRule = rulesAbout<Child>();

function dated(lastmod: string): ReturnType<typeof listing> {
  return listing(`${HOME}<lastmod>${lastmod}</lastmod>`);
}

/** Undefined for RSS and Atom, whose dates have other formats. */
function lastmodOf({ entry, kind }: ListedEntry): string | undefined {
  return kind === "urlset" || kind === "sitemapindex" ? entry.lastmod : undefined;
}

function isRelative(loc: string): boolean {
  return loc !== "" && !hasScheme(loc) && !/\s/.test(loc);
}

export const ENTRY_RULES = [
  rule({
    id: "relative-url",
    severity: "error",
    explanation: "A listed URL has no scheme or no host.",
    fix: "Write the URL with its scheme and host.",
    bad: listing("/about"),
    good: SOUND,
    check: ({ target, entry: { loc } }) =>
      !target && isRelative(loc) && { message: `${quote(loc)} is not a full URL.` },
  }),
  rule({
    id: "invalid-url",
    severity: "error",
    explanation: "A listed URL is not http or https, is too long, or holds a character that must be escaped.",
    fix: "Write a full, percent-encoded http(s) URL.",
    bad: listing("https://example.com/about us"),
    good: listing("https://example.com/about%20us"),
    check({ target, entry: { loc } }) {
      if (!target) return loc !== "" && !isRelative(loc) && { message: `${quote(loc)} is not an http(s) URL.` };
      if (loc.length > SITEMAP_LIMITS.locLength)
        return { cause: "length", message: `${quote(loc)} is over ${figure(SITEMAP_LIMITS.locLength)} characters.` };
      return (
        /[\s<>"\ufffd]/.test(loc) && {
          cause: "characters",
          message: `${quote(loc)} holds a space or another character that must be escaped.`,
        }
      );
    },
  }),
  rule({
    id: "local-address",
    severity: "error",
    explanation:
      "A listed URL is on localhost, a private network or `file:`. It is a warning where the site is not known to be public.",
    fix: LOCAL_ADDRESS_FIX,
    bad: listing("http://localhost:4000/"),
    good: SOUND,
    check({ entry, site }) {
      const own = localAddressProblem("listed URL", entry.loc, site);
      return (
        own ??
        (entry.tags &&
          alternatesIn(entry).flatMap(
            ({ attributes }) => localAddressProblem("hreflang link", attributes.href ?? "", site) ?? [],
          ))
      );
    },
  }),
  rule({
    id: "out-of-scope",
    severity: "warning",
    explanation:
      "A sitemap lists a URL on another site or outside its own folder, or an index lists another site's sitemap. Google takes those only from an owner of both.",
    fix: "List only this site's URLs, and name the sitemap in its robots.txt or submit it in Search Console.",
    bad: listing("https://www.example.com/"),
    good: SOUND,
    check({ target, scope, url, site }) {
      if (!target || !scope) return null;
      if (target.origin === scope.origin)
        return (
          !target.path.startsWith(scope.folder) && {
            cause: "folder",
            fix: "Name the sitemap, or its index, in robots.txt. It may then list any URL of the site.",
            message: `${clip(url)} is outside the sitemap's folder, ${clip(scope.folder)}`,
          }
        );
      return (
        !localAddressProblem("", url, site) && {
          cause: target.origin,
          message: `${clip(url)} is not on ${scope.origin}. Scheme, host, www and port must all match.`,
        }
      );
    },
  }),
  rule({
    id: "duplicate-url",
    severity: "warning",
    explanation: "A URL is listed twice, in one file or in several.",
    fix: "List each URL once.",
    bad: listing(HOME, HOME),
    good: SOUND,
    check: ({ isRepeat, url }) => isRepeat && { message: `${clip(url)} is listed more than once.` },
  }),
  rule({
    id: "blocked-url",
    severity: "error",
    explanation: "A listed URL is blocked by robots.txt.",
    fix: "If these pages should be found, remove or narrow that rule. If not, leave them out of the sitemap.",
    bad: { ...listing("https://example.com/cart"), "/robots.txt": "User-agent: *\nDisallow: /cart\n" },
    good: { ...SOUND, "/robots.txt": "User-agent: *\nDisallow: /cart\n" },
    check({ verdict, isRepeat, url, crawler }) {
      if (!verdict?.line || verdict.allowed || isRepeat) return null;
      const cause = `robots.txt line ${verdict.line}, ${quote(verdict.rule ?? "")}`;
      return {
        cause,
        blockedBy: verdict,
        message: `${clip(url)} is listed, but blocked for ${crawler.name}: ${cause}.`,
      };
    },
  }),
  rule({
    id: "invalid-date",
    severity: "error",
    explanation: "A lastmod is not a W3C date, or is before 1970, which Search Console rejects too.",
    fix: "Write 2026-01-31, or 2026-01-31T09:30:00+01:00.",
    bad: dated("31/01/2024"),
    good: dated("2024-01-31"),
    check(listed) {
      const [lastmod, line] = [lastmodOf(listed), listed.entry.lastmodLine];
      if (lastmod === undefined) return null;
      if (lastmod < "1970" && /^\d{4}(?:-|$)/.test(lastmod)) {
        const fix = "Give the date on which the page itself last changed, or leave lastmod out.";
        return {
          line,
          fix,
          cause: "before 1970",
          message: `The lastmod ${quote(lastmod)} is before 1970, which Search Console calls invalid.`,
        };
      }
      return w3cTime(lastmod) === null && { line, message: `The lastmod ${quote(lastmod)} is not a valid W3C date.` };
    },
  }),
  rule({
    id: "future-date",
    severity: "warning",
    explanation: "A lastmod is in the future, so Google has reason to distrust them all.",
    fix: "Give the date on which the page last changed.",
    bad: dated("2099-01-31"),
    good: dated("2024-01-31"),
    check(listed) {
      const lastmod = lastmodOf(listed);
      return (
        lastmod !== undefined &&
        isFuture(w3cTime(lastmod), listed.now) && {
          line: listed.entry.lastmodLine,
          message: `The lastmod ${quote(lastmod)} is in the future.`,
        }
      );
    },
  }),
] as const;

const SOUND_INDEX = { "/sitemap.xml": index("https://example.com/a.xml"), "/a.xml": urlset(HOME) };

export const CHILD_RULES = [
  childRule({
    id: "nested-index",
    severity: "error",
    explanation: "An index lists another index, which Google does not follow.",
    fix: "List its sitemaps in the top index instead.",
    bad: { ...SOUND_INDEX, "/a.xml": index("https://example.com/b.xml"), "/b.xml": urlset(HOME) },
    good: SOUND_INDEX,
    check: ({ url, isIndex }) =>
      isIndex && { message: `${clip(url)} is itself an index. Google does not follow an index inside an index.` },
  }),
  childRule({
    id: "circular-index",
    severity: "error",
    explanation: "An index lists itself, or an index that lists it.",
    fix: "Remove that entry.",
    bad: { "/sitemap.xml": index("https://example.com/sitemap.xml") },
    good: SOUND_INDEX,
    check: ({ url, isAncestor }) => isAncestor && { message: `The index lists ${clip(url)}, which leads back to it.` },
  }),
] as const;
