// A sitemap as a whole: how it is served, and its form.

import { wasNotRequested } from "../../core/fetcher.ts";
import { SITEMAP_LIMITS } from "../../core/limits.ts";
import { byteSize, capitalise, clip, figure, quote } from "../../core/text.ts";
import { LET_TESTER_IN } from "../../site/source.ts";
import type { ReadError } from "../../sitemap/facts.ts";
import { EXTENSIONS, SITEMAP_NAMESPACE } from "../../sitemap/protocol.ts";
import {
  notAskedProblem,
  type Problem,
  ROBOTS_FORBIDDEN,
  ROBOTS_UNREADABLE,
  type RuleDescription,
  rulesAbout,
  unreadableProblem,
} from "../rule.ts";
import { HOME, index, listing, SOUND, urlset } from "./examples.ts";
import type { SitemapFile } from "./subjects.ts";

const rule = rulesAbout<SitemapFile>();

const SPLIT = "Split the file, and list the parts in a sitemap index.";

function stopped({ facts }: SitemapFile, why: ReadError["why"], more = ""): Problem | false {
  return facts?.stop?.why === why && { line: facts.stop.line, message: `${capitalise(facts.stop.cause)}.${more}` };
}

function viaText({ redirects }: SitemapFile): string {
  const end = redirects.at(-1)?.to;
  return end ? ` It redirects to ${clip(end)}` : "";
}

export const WRONG_NAMESPACE: RuleDescription<"wrong-namespace"> = {
  id: "wrong-namespace",
  severity: "error",
  explanation:
    "The namespace of the file or of an extension is missing or nearly right, as with https for http. It must match to the letter.",
  fix: `Write xmlns="${SITEMAP_NAMESPACE}".`,
  bad: { "/sitemap.xml": urlset(HOME).replace("http:", "https:") },
  good: SOUND,
};

export const FILE_RULES = [
  rule({
    id: "fetch-failed",
    severity: "error",
    explanation:
      "A sitemap answers with an error, or is cut short. With no answer at all it is a warning, and the sitemap is not judged.",
    fix: "Make the URL answer 200 with the whole file, or take it out of any robots.txt or index that names it.",
    bad: { "/sitemap.xml": { status: 500 } },
    good: SOUND,
    check(file) {
      const { failure, facts, name } = file;
      if (failure && wasNotRequested(failure)) return null;
      const cause =
        facts?.stop?.why === "cut-short" ? facts.stop.cause : failure?.code !== "challenged" && failure?.cause;
      const severity = file.isSilent ? "warning" : undefined;
      return cause ? { cause, severity, message: `Cannot fetch ${clip(name, 300)}: ${cause}.${viaText(file)}` } : null;
    },
  }),
  rule({
    id: "challenged",
    severity: "warning",
    explanation: "A firewall answered this tester with a puzzle for browsers, so the sitemap was not seen.",
    fix: LET_TESTER_IN,
    bad: { "/sitemap.xml": { status: 403, headers: { "cf-mitigated": "challenge" } } },
    good: SOUND,
    check: ({ failure, name }) =>
      failure?.code === "challenged" && { message: `${clip(name)} was not seen: ${failure.cause}.` },
  }),
  rule({
    id: "unsupported-format",
    severity: "error",
    explanation: "What is served is no sitemap. It is often a login page or the home page.",
    fix: "Serve an XML sitemap, a feed, or a text file with one URL a line.",
    bad: { "/sitemap.xml": { status: 307, headers: { location: "/login" } }, "/login": {} },
    good: { "/sitemap.xml": "https://example.com/\n" },
    check(file) {
      const problem = stopped(file, "unsupported-format", viaText(file));
      const isRedirected = file.redirects.length > 0;
      return (
        problem && {
          ...problem,
          cause: `${file.facts?.stop?.cause}${viaText(file)}`,
          ...(isRedirected && { fix: "Serve the sitemap itself at that URL, to visitors who are not logged in too." }),
        }
      );
    },
  }),
  rule({
    id: "compression-error",
    severity: "error",
    explanation: "The gzip data is damaged or cut short.",
    fix: "Compress the file again.",
    bad: { "/sitemap.xml": { bytes: "\x1f\x8b\x08\x00" } },
    good: SOUND,
    check: (file) => stopped(file, "compression-error"),
  }),
  rule({
    id: "xml-syntax",
    severity: "error",
    explanation: "The XML is malformed, most often by a bare ampersand.",
    fix: "Mend the XML. In a URL, write & as &amp;.",
    bad: listing("https://example.com/?a=1&b=2"),
    good: listing("https://example.com/?a=1&amp;b=2"),
    check(file) {
      const problem = stopped(file, "xml-syntax", " Nothing after that was read.");
      return problem && { ...problem, cause: file.facts?.stop?.cause };
    },
  }),
  rule({
    ...WRONG_NAMESPACE,
    check: ({ facts }) =>
      facts?.root &&
      facts.root.namespace !== SITEMAP_NAMESPACE && {
        line: facts.root.line,
        message: facts.root.namespace
          ? `The namespace ${quote(facts.root.namespace)} is not the sitemap protocol's.`
          : `<${facts.kind}> has no namespace.`,
      },
  }),
  rule({
    id: "wrong-encoding",
    severity: "error",
    explanation: "A sitemap must be UTF-8.",
    fix: "Save the file as UTF-8.",
    bad: { "/sitemap.xml": `<?xml version="1.0" encoding="ISO-8859-1"?>\n${urlset(HOME)}` },
    good: SOUND,
    check: ({ facts }) =>
      Boolean(facts?.encoding) && { line: 1, message: `The file's encoding is ${quote(facts?.encoding ?? "")}.` },
  }),
  rule({
    id: "stray-bytes",
    severity: "warning",
    explanation: "Something comes before the XML, or after the gzip data. Strict parsers refuse that.",
    fix: "Find what prints them, often a plug-in or a blank line in a PHP file.",
    bad: { "/sitemap.xml": `\n<?xml version="1.0"?>\n${urlset(HOME)}` },
    good: SOUND,
    *check({ facts }) {
      if (facts?.hasBytesAfterGzip)
        yield { cause: "gzip", message: "Stray bytes follow the gzip data. The URLs were still read." };
      if (!facts?.lead) return;
      const what = facts.lead.trim() ? `Stray text, ${quote(facts.lead.trim())},` : "White space";
      yield { line: 1, message: `${what} comes before the XML. Strict parsers refuse that. The URLs were still read.` };
    },
  }),
  rule({
    id: "too-large",
    severity: "error",
    explanation: `The file is over ${byteSize(SITEMAP_LIMITS.bytes)} unpacked, or past one of this checker's limits.`,
    fix: SPLIT,
    bad: listing(HOME + "<a>".repeat(SITEMAP_LIMITS.xmlDepth)),
    good: SOUND,
    *check(file) {
      if (file.facts && file.facts.bytes > SITEMAP_LIMITS.bytes)
        yield { message: `The file is over ${byteSize(SITEMAP_LIMITS.bytes)} unpacked, the protocol's limit.` };
      const problem = stopped(file, "too-large", " Reading stopped there.");
      if (problem) yield { ...problem, cause: "stopped" };
    },
  }),
  rule({
    id: "too-many-urls",
    severity: "error",
    explanation: `The file has over ${figure(SITEMAP_LIMITS.entries)} entries, or over ${figure(SITEMAP_LIMITS.newsEntries)} news entries.`,
    fix: SPLIT,
    get bad() {
      return {
        "/sitemap.xml": Array.from(
          { length: SITEMAP_LIMITS.entries + 1 },
          (_, at) => `https://example.com/${at}\n`,
        ).join(""),
      };
    },
    good: SOUND,
    *check({ excess: { entries, news } }) {
      if (entries)
        yield {
          line: entries,
          message: `The file has over ${figure(SITEMAP_LIMITS.entries)} entries, the protocol's limit.`,
        };
      if (news)
        yield {
          line: news,
          cause: "news",
          message: `The file has over ${figure(SITEMAP_LIMITS.newsEntries)} news URLs.`,
        };
    },
  }),
  rule({
    id: "empty-sitemap",
    severity: "error",
    explanation:
      "The file lists nothing. For a news sitemap that is only a note, since articles leave it after two days.",
    fix: "List at least one URL, or remove the file.",
    bad: listing(),
    good: SOUND,
    check({ facts }) {
      if (!facts || facts.stop || facts.entries > 0) return null;
      return facts.root?.declared.includes(EXTENSIONS.news) && facts.kind === "urlset"
        ? {
            severity: "note",
            fix: "Nothing, if no article is that new.",
            message: "The news sitemap lists no URLs, as is usual after two days with no new article.",
          }
        : { message: "The file lists no URLs." };
    },
  }),
  rule({
    id: "sitemap-blocked",
    severity: "error",
    explanation: "robots.txt blocks the sitemap itself.",
    fix: "Allow the sitemap's URL in robots.txt.",
    bad: { ...SOUND, "/robots.txt": "User-agent: *\nDisallow: /*.xml\n" },
    good: SOUND,
    check({ verdict, crawler }) {
      const cause = `robots.txt line ${verdict?.line}, ${quote(verdict?.rule ?? "")}`;
      return (
        verdict?.reason === "rule" &&
        !verdict.allowed && { cause, message: `The sitemap itself is blocked for ${crawler.name}: ${cause}.` }
      );
    },
  }),
  rule({
    id: "robots-fails",
    severity: "error",
    explanation: "robots.txt answers with a server error, so Google crawls none of the listed URLs for now.",
    fix: "Make robots.txt answer 200 or 404. The sitemap needs no change.",
    bad: { ...SOUND, "/robots.txt": { status: 500 } },
    good: SOUND,
    check: ({ rules }) =>
      rules?.source.state === "unreachable" && {
        cause: rules.source.name,
        message: `${rules.source.name}: ${rules.source.meaning}`,
      },
  }),
  rule({
    ...ROBOTS_FORBIDDEN,
    bad: { ...SOUND, "/robots.txt": { status: 403 } },
    good: SOUND,
    check: ({ rules }) =>
      rules?.isWithheld && {
        cause: rules.source.name,
        message: `${rules.source.name}: ${rules.source.meaning}`,
      },
  }),
  rule({
    ...ROBOTS_UNREADABLE,
    bad: { ...SOUND, "/robots.txt": {} },
    good: SOUND,
    check: ({ rules }) => rules && !rules.isWithheld && unreadableProblem(rules),
  }),
  rule({
    id: "not-checked",
    severity: "warning",
    explanation: "Some sitemaps or URLs were left out, for the reason given.",
    given: { as: "file" },
    bad: { "/sitemap.xml": index("https://example.com/a.xml") },
    good: SOUND,
    *check({ unchecked, failure, name }) {
      for (const { reason, cause } of unchecked) if (cause !== "stopped") yield { message: reason, cause };
      if (failure && wasNotRequested(failure)) yield notAskedProblem(name, failure);
    },
  }),
] as const;
