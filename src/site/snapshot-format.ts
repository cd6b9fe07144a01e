// Format version 1. Later releases must open it, so a key may be added here but never changed or made required.

import * as z from "zod/mini";
import { HOST_NAMES } from "../core/hosts.ts";
import type { HostReport } from "../hosts/served.ts";
import { MISSING_BODIES, SCRIPT_EFFECTS, UNAVAILABLE_FEATURES } from "../page/facts.ts";

export const FORMAT = "canicrawl-snapshot";
export const VERSION = 1;

const text = z.string();
const number = z.number();
const line = z.nullable(number);
const url = text.check(z.refine((href) => href.startsWith("/") || URL.canParse(href)));

const hostName = z.enum(HOST_NAMES);
const place = z.object({ file: text, line: number });

const storedHost = z.object({
  name: z.nullable(hostName),
  candidates: z.array(hostName),
  foundBy: z.enum(["option", "configuration", "other-side"]),
  files: z.array(text),
  unseen: z.array(text),
  problems: z.array(
    z.object({ cause: text, rule: z.optional(place), about: z.optional(text), message: text, fix: text }),
  ),
  rewritten: z.array(text),
  redirected: z.optional(z.array(text)),
  otherForms: z.optional(z.record(text, z.array(text))),
  redirectKeys: z.optional(z.array(number)),
  rules: z.optional(
    z.array(
      z.object({
        from: z.optional(text),
        to: z.optional(text),
        status: number,
        isForced: z.optional(z.boolean()),
        condition: z.optional(text),
      }),
    ),
  ),
  functions: z.optional(z.array(text)),
  noindexed: z.optional(z.array(z.extend(place, { path: text }))),
  hiddenMedia: z.optional(z.array(z.extend(place, { path: text }))),
  conditional: z.optional(z.array(text)),
  patterns: z.optional(z.array(text)),
  rewrites: z.optional(z.array(text)),
  robotsRule: z.optional(place),
  sitemapRule: z.optional(place),
});

/** Earlier snapshots have three lists in place of `rules`: targets of redirects with a condition, and paths of the others. */
const host = z.pipe(
  storedHost,
  z.transform(
    ({ conditional = [], patterns = [], rewrites = [], rules, ...rest }): HostReport => ({
      ...rest,
      rules: rules ?? [
        ...conditional.map((to) => ({ to, status: 301 })),
        ...patterns.map((from) => ({ from, status: 301 })),
        ...rewrites.map((from) => ({ from, status: 200 })),
      ],
    }),
  ),
);

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  date: z.iso.datetime(),
  kind: z.enum(["live", "preview", "folder"]),
  name: text,
  home: url,
  /** The home page and a folder's top, where those are not `home`. */
  start: z.optional(url),
  root: z.optional(url),
  /** A folder's files. */
  paths: z.optional(z.array(text)),
  /** A folder's host, where one was known. */
  host: z.optional(host),
  maxPages: number,
  /** Absent where it was left to the default. */
  render: z.optional(z.boolean()),
  /** Only the home page and `first` were checked. */
  isFixed: z.optional(z.boolean()),
  /** The crawl chose among the URLs that it found, so it lacks some without having been cut short. */
  isSelective: z.optional(z.boolean()),
  /** The crawl carried credentials, and so followed no link that looks like an action. */
  hasCredentials: z.optional(z.boolean()),
  /** How far ahead pages were chosen, which decides their order. */
  lookahead: z.optional(number),
  /** URLs that were checked before all others. `value` is a URL's number of clicks. */
  first: z.array(z.object({ url, value: z.optional(number) })),
});

export type SnapshotHeader = z.output<typeof headerSchema>;

const byHost = z.optional(
  z.object({
    file: z.optional(text),
    rule: z.optional(place),
    headerRules: z.optional(z.record(text, place)),
    handedTo: z.optional(text),
    doubt: z.optional(text),
  }),
);
const unknown = z.object({ kind: z.literal("unknown"), byHost });
const failed = z.object({ kind: z.literal("failed"), code: text, cause: text });
const effect = z.nullish(z.enum(SCRIPT_EFFECTS));
const texts = z.array(z.object({ text, line }));
const references = z.array(z.tuple([text, line], z.unknown()));
const redirects = z.array(z.object({ url: text, status: number, to: text }));

const document = z.object({
  base: z.nullable(text),
  titles: texts,
  headings: texts,
  metas: z.array(z.object({ name: text, content: text, line })),
  refreshes: z.array(text),
  links: z.array(z.object({ rels: z.array(text), href: text, attributes: z.record(text, text), line })),
  scripts: references,
  images: references,
  anchors: references,
  modules: z.optional(z.array(text)),
  actions: z.optional(z.array(text)),
  textLength: number,
  textHash: text,
  mainLength: z.optional(number),
  passage: z.optional(z.object({ hash: text, length: number })),
  stretches: z.optional(z.nullable(z.array(text))),
  sketch: z.optional(z.array(number)),
  proseLength: z.optional(number),
  crash: z.optional(text),
  warning: z.optional(text),
  unclosed: z.optional(z.object({ text, line: z.nullable(z.number()) })),
  malformedAt: z.optional(number),
  inlineEffect: effect,
  isOnlyTemplate: z.optional(z.literal(true)),
  missingBody: z.optional(z.enum(MISSING_BODIES)),
  onlyImage: z.optional(text),
  emptyLinks: z.optional(number),
  garbled: z.optional(text),
  shortBody: z.optional(text),
  isCutOff: z.optional(z.literal(true)),
  wrongCharset: z.optional(text),
  isBinary: z.optional(z.literal(true)),
});

const answered = { kind: z.literal("answered"), status: number };

const page = z.union([
  z.object({
    ...answered,
    headers: z.array(z.tuple([text, text])),
    served: z.nullable(document),
    looksLikeHtml: z.optional(z.literal(true)),
    shortText: z.optional(text),
    effect,
    imports: z.optional(z.array(z.string())),
    listed: z.optional(z.object({ first: z.array(text), count: z.nullable(number) })),
    hostedOn: z.optional(hostName),
    byHost,
  }),
  failed,
  unknown,
]);

function record<Type extends string, Facts extends z.ZodMiniType>(type: Type, facts: Facts) {
  return z.object({ type: z.literal(type), key: text, facts });
}

export const recordSchema = z.discriminatedUnion("type", [
  record(
    "robots",
    z.union([
      z.object({ ...answered, origin: text, redirects, bytes: text }),
      z.extend(failed, { origin: text, redirects }),
      unknown,
    ]),
  ),
  record("page", page),
  record(
    "render",
    z.union([
      z.object({
        kind: z.literal("rendered"),
        document: z.nullable(document),
        movedTo: z.nullable(url),
        refused: z.array(z.object({ url: text, outcome: text, detail: text })),
        closable: z.optional(z.array(text)),
        loaded: z.optional(z.object({ styles: z.array(url), content: z.array(url) })),
        errors: z.optional(z.array(z.object({ message: text, url: z.optional(url) }))),
        placeholder: z.optional(z.object({ kind: text, text })),
        mainLength: z.optional(number),
        askedFor: z.optional(z.enum(UNAVAILABLE_FEATURES)),
      }),
      z.object({ kind: z.literal("unrendered"), why: text }),
      z.extend(failed, { at: text }),
      unknown,
    ]),
  ),
  record("entries", z.object({ kind: text, entries: z.array(z.object({ loc: text, line: number })) })),
  record(
    "sitemap",
    z.union([
      z.object({ ...answered, location: z.nullable(text), file: z.nullable(z.object({ entries: number })) }),
      failed,
      unknown,
    ]),
  ),
  z.object({ type: z.literal("end"), records: number, stopped: z.optional(z.boolean()) }),
]);

/** `stopped` is for a crawl that the user ended early. */
export function endLine(records: number, stopped?: true): string {
  return `${JSON.stringify({ type: "end", records, stopped })}\n`;
}
