// A sitemap that is asked for again as a page, to compare what two names get.

import { isSuccess, type Reply } from "../core/fetcher.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { chunksOf, peek } from "../core/streams.ts";
import { detached, redacted } from "../core/text.ts";
import { isAbsoluteUrl } from "../core/url.ts";
import type { AnsweredFacts } from "../page/facts.ts";
import { mediaTypeOf } from "../page/media-type.ts";
import { readSitemap } from "../sitemap/read.ts";

const FIRST_URLS = 20;
const SITEMAP_TYPE = /^$|xml|gzip|octet-stream|text\/plain/;

/** What the reply lists, if it is a sitemap, and the reply with its body still to be read. */
export async function listedIn(reply: Reply): Promise<[Reply, AnsweredFacts["listed"]]> {
  if (!isSuccess(reply.status) || !SITEMAP_TYPE.test(mediaTypeOf(reply))) return [reply, undefined];
  const { head, all } = await peek(reply.body, PAGE_LIMITS.bytes);
  const locations: string[] = [];
  const { kind, entries, stop } = await readSitemap(chunksOf(head), async (batch) => {
    locations.push(...batch.slice(0, FIRST_URLS - locations.length).map(({ loc }) => detached(redacted(loc))));
  });
  const first = locations.filter(isAbsoluteUrl);
  const isSitemap = kind !== null && (kind !== "text" || first.length > 0);
  const count = stop || head.length >= PAGE_LIMITS.bytes ? null : entries;
  return [{ ...reply, body: all }, isSitemap ? { first, count } : undefined];
}
