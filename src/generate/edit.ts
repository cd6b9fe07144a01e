import { httpUrl } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { knownCrawler } from "../crawlers/find.ts";
import { ANY_OTHER } from "../crawlers/registry.ts";
import { relevantCrawlers } from "../proof/crawlers.ts";
import { likeSource, type Source, toByteString } from "../robots/bytes.ts";
import { leadingToken } from "../robots/file.ts";
import { assertEditable } from "../robots/foreign.ts";
import { insertAfter } from "../robots/splice.ts";
import { allowCrawlers } from "./allow.ts";
import { blockCrawlers } from "./block.ts";
import { checkCrawlers, checkPaths, type Follower } from "./check.ts";
import { Draft } from "./draft.ts";
import { addPaths } from "./paths.ts";
import { type EditOptions, type Request, readRequest } from "./request.ts";

export interface Edit {
  request: Request;
  before: Draft;
  after: Draft;
  followers: Follower[];
}

/** Blocking or allowing a crawler also affects those that fall back to it, two levels deep, so edits are repeated. */
const ROUNDS = 3;

function setCrawlers(start: Draft, request: Request): { draft: Draft; followers: Follower[] } {
  // `*` is unblocked first, since the other crawlers' target rules depend on it.
  const closesGeneral = request.block.includes(ANY_OTHER);
  let draft = request.allow.includes(ANY_OTHER)
    ? allowCrawlers(start, { draft: start, closesGeneral }, [ANY_OTHER])
    : start;
  const original = { draft, closesGeneral };
  for (let round = 0; round < ROUNDS; round++) {
    const blocked = blockCrawlers(draft, request.block);
    if (round > 0 && blocked === draft) break;
    draft = allowCrawlers(blocked, original, request.allow);
  }
  return { draft, followers: checkCrawlers(start, draft, original, request) };
}

function addSitemaps(draft: Draft, sitemaps: readonly string[]): Draft {
  const listed = new Set(draft.robots.sitemaps.map((url) => httpUrl(url)?.href));
  const lines = sitemaps.filter((url) => !listed.has(url)).map((url) => `Sitemap: ${url}`);
  if (lines.length === 0) return draft;
  const last = draft.file.lines.findLast(({ kind }) => kind === "sitemap");
  return last ? draft.edited(insertAfter(last, lines)) : draft.withLines(lines);
}

/** A name such as `Googlebot*` is only another spelling of Googlebot, not a separate crawler. */
function isAlias({ name }: Crawler): boolean {
  return !knownCrawler(name) && knownCrawler(leadingToken(name)) !== undefined;
}

export function makeEdit(source: Source, options: EditOptions): Edit {
  const before = new Draft(toByteString(source));
  const request = readRequest(
    options,
    relevantCrawlers(before.file).filter((crawler) => !isAlias(crawler)),
  );
  assertEditable(before.file);

  const withPaths = addPaths(before, request.paths, { openGeneral: true });
  checkPaths(before, withPaths, request);
  const { draft, followers } = setCrawlers(withPaths, request);
  // Add the paths again for crawlers that were just unblocked, which the first pass skipped.
  const complete = draft === withPaths ? draft : addPaths(draft, request.paths, { openGeneral: false });
  checkPaths(draft, complete, request);
  return { request, before, after: addSitemaps(complete, request.sitemaps), followers };
}

/** Makes the smallest edit that does what is asked, proves it, and returns the type that it was given. */
export function editRobots(source: string, options: EditOptions): string;
export function editRobots(source: Uint8Array, options: EditOptions): Uint8Array;
export function editRobots(source: Source, options: EditOptions): Source;
export function editRobots(source: Source, options: EditOptions): Source {
  return likeSource(source, makeEdit(source, options).after.bytes);
}
