// A list of old URLs, and where each should lead.

import * as z from "zod/mini";
import { decodeBytes } from "../../core/decode.ts";
import { CanicrawlError, ChoiceNeeded } from "../../core/errors.ts";
import { HOST_LIMITS, PAGE_LIMITS } from "../../core/limits.ts";
import { SAMPLE_BYTES, sampleOf } from "../../core/sample.ts";
import { peek, readUpTo } from "../../core/streams.ts";
import { byteSize, clip, figure, list, quote } from "../../core/text.ts";
import { type MapRule, PATTERN } from "../../hosts/map/rule.ts";
import { bulkOf, Coverage } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import { type ListInfo, listedRow, parseCopiedRow, type Row, type UrlRow, writtenPath } from "../../url-list/row.ts";
import { listSource, text } from "../input.ts";
import { NO_SITE, type SkipCause, SkipLog, type Skipped } from "../skips.ts";
import { fileAt, openList } from "../sources.ts";

/** `from` is a full URL. `expected` may be a path, which is on the same site. `reach` is what else its rule takes. */
export const mapRow = z.object({
  row: z.number(),
  from: text,
  expected: z.nullable(text),
  reach: z.optional(z.enum(["slash", "prefix", "joined", "folder", "glob"])),
  /** It is no redirect, and gives no result: it is the URL of a rewrite, or stands for the site that the rules govern. */
  aside: z.optional(z.enum(["rewrite", "site"])),
});

export type MapRow = z.output<typeof mapRow>;

export interface RedirectMap extends Skipped {
  rows: MapRow[];
  list?: ListInfo;
  /** The name of the map, if it is a file. */
  file?: string;
}

export const mapSource = z.extend(listSource, { to: z.optional(text) });

type Reaching<Base> = Base & Pick<MapRow, "reach" | "aside">;

/** A rule that redirects one URL becomes a row. Any other is skipped. */
function ruleRows(rules: readonly MapRule[], skips: SkipLog, isOwn: (hosts: string[]) => boolean): Reaching<Row>[] {
  // A site that no server is named for, such as a local copy, may be any of them.
  const isNamed = rules.some(({ hosts = [] }) => isOwn(hosts.filter((name) => !/^[_~]/.test(name))));
  return rules.flatMap(({ line, text: written, hosts, ...rule }) => {
    const isOther = isNamed && hosts && !isOwn(hosts);
    if ("from" in rule) {
      if (!isOther) return { ...listedRow(line, rule.from), to: rule.to, reach: rule.reach };
      const why = `it is in the server for ${clip(hosts[0] ?? "")}`;
      skips.add({ row: line, text: written }, { kind: "setAside", why, isSample: true });
      return [];
    }
    const { rewritten, ...cause } = rule;
    skips.add({ row: line, text: written }, cause);
    const row = rewritten && !isOther ? listedRow(line, rewritten) : undefined;
    return row?.target ? { ...row, aside: "rewrite" } : [];
  });
}

const AT_TOP = "The file is taken to be at the top of the site. If it is in a subfolder, name that in a RewriteBase.";

function prefixNotices(rules: readonly MapRule[]): string[] {
  const lines = rules.filter((rule) => "from" in rule && rule.reach === "prefix").map(({ line }) => String(line));
  const subject = lines.length > 1 ? `Lines ${list(lines, 5)} also take` : `Line ${lines.join()} also takes`;
  return lines.length > 0
    ? [
        `${subject} longer URLs that start with the old one. Of those, only the form with a slash and what a sitemap lists were tried.`,
      ]
    : [];
}

async function openMap(
  { to, ...source }: z.output<typeof mapSource>,
  skips: SkipLog,
  env: Env,
  address: string | undefined,
): Promise<{ info: ListInfo; batches: AsyncIterable<Reaching<Row>[]> | Reaching<Row>[][]; isRules: boolean }> {
  const { name, open } = await fileAt(source.source, env);
  const { head, all } = await peek(open(), SAMPLE_BYTES);
  const { readRules, ruleFormatOf } = await import("../../hosts/map/read.ts");
  const format = (source.column ?? to) === undefined ? ruleFormatOf(name, sampleOf(head)) : undefined;
  if (!format)
    return {
      ...(await openList({ ...source, source: { name, open: () => all }, map: { to } }, null, env)),
      isRules: false,
    };
  const { bytes, more } = await readUpTo(all, HOST_LIMITS.fileBytes);
  if (more) throw new CanicrawlError("too-large", `${name} is past the limit of ${byteSize(HOST_LIMITS.fileBytes)}.`);
  const { takesHost } = await import("../../hosts/map/nginx.ts");
  const isOwn = (hosts: string[]): boolean =>
    hosts.some((each) => takesHost(each, URL.parse(address ?? "")?.hostname ?? ""));
  const written = decodeBytes(bytes);
  const rules = readRules(format, { name, text: written });
  const lacksBase =
    format === "Apache" && /^[ \t]*RewriteRule\s+"?\^\w/im.test(written) && !/^[ \t]*RewriteBase\s/im.test(written);
  const notices = [...prefixNotices(rules), ...(lacksBase ? [AT_TOP] : [])];
  return { info: { format, notices }, batches: [ruleRows(rules, skips, isOwn)], isRules: true };
}

const TO_ITSELF: SkipCause = {
  kind: "setAside",
  why: "it changes only the host or the scheme, to those that are checked",
};

/**
 * Bare paths resolve against `origin`, else the main origin of the old URLs, else `spare`, which is a folder's. A list's
 * new URLs can give a folder its address, but a server that they name need not be the one that had the old paths.
 */
export async function readMap(
  source: z.output<typeof mapSource>,
  origin: string | undefined,
  env: Env,
  { spare = null, as = origin }: { spare?: string | null; as?: string } = {},
): Promise<RedirectMap & { origin: string | null }> {
  const skips = new SkipLog();
  const { info, batches, isRules } = await openMap(source, skips, env, as);
  const pairs: [old: Reaching<UrlRow>, expected: UrlRow | null][] = [];
  for await (const batch of batches) {
    for (const row of batch) {
      const expected = row.target && row.to ? parseCopiedRow(row.row, row.to) : null;
      if (!row.target) skips.addUnread(isRules ? { ...row, isNoUrl: false } : row);
      else if (!isRules && row.to === "") skips.add(row, { kind: "unjudged", why: "its new URL is blank" });
      else if (expected?.target === null)
        skips.add(row, {
          kind: "unjudged",
          why: `its new URL, ${quote(expected.text)}, cannot be used: ${expected.why}`,
        });
      else if (!isRules && /\*|\/:\w/.test(row.target.path)) skips.add(row, PATTERN);
      else pairs.push([row, expected]);
    }
    if (pairs.length > PAGE_LIMITS.urls)
      throw new CanicrawlError("too-large", `The map is past the limit of ${figure(PAGE_LIMITS.urls)} rows.`);
  }
  const coverage = new Coverage(origin);
  const ofPaths = pairs.filter(([old]) => !old.target.origin);
  if (!isRules || ofPaths.length === 0) coverage.inferOrigin(pairs, ([old]) => old.target.origin);
  if (!isRules && spare) coverage.inferOrigin(pairs, ([, expected]) => expected?.target.origin);
  const main = coverage.origin ?? spare;
  const newSite =
    !main && ofPaths.length === pairs.length && bulkOf(pairs.map(([, expected]) => expected?.target.origin));
  if (newSite)
    throw new ChoiceNeeded(
      `The old URLs are paths, and the new ones are on ${newSite}. Which site had the old ones?`,
      "origin",
    );
  const rows = pairs.flatMap(([old, expected]): MapRow[] => {
    const site = old.target.origin ?? main;
    const isToItself = isRules && expected?.target.origin === site && expected.target.path === old.target.path;
    if (site && !isToItself)
      return [
        {
          row: old.row,
          from: site + writtenPath(old),
          expected: expected && (expected.target.origin ?? "") + expected.target.path,
          ...(old.reach && { reach: old.reach }),
          ...(old.aside && { aside: old.aside }),
        },
      ];
    if (!old.aside) skips.add(old, site ? TO_ITSELF : NO_SITE);
    return [];
  });
  if (isRules && main) rows.push({ row: 0, from: `${main}/`, expected: null, aside: "site" });
  return {
    rows,
    ...skips.summary(),
    list: info,
    file: typeof source.source === "string" ? undefined : source.source.name,
    origin: main,
  };
}
