// Verifies edits by comparing the file before and after each step with the exact diff.

import { CanicrawlError } from "../core/errors.ts";
import { list } from "../core/text.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { findCrawler } from "../crawlers/find.ts";
import { isClosed } from "../proof/access.ts";
import { notProved } from "../proof/budget.ts";
import { type Diff, diffCompiled } from "../proof/diff.ts";
import { leadingToken } from "../robots/file.ts";
import { groupsFor } from "../robots/robots.ts";
import { matches, toGlob } from "../robots/rule.ts";
import { type Baseline, hasRules, rulesOnceAllowed } from "./allow.ts";
import { type Draft, ownToken } from "./draft.ts";
import type { Request } from "./request.ts";

function refuse(outcome: string): never {
  throw new CanicrawlError("unsafe-edit", `This file cannot be edited safely: ${outcome}.`);
}

export function provedDiff(before: Draft, after: Draft): Diff {
  const diff = diffCompiled(before.robots, after.robots, undefined, before.prover);
  if (diff.equivalent === null) throw notProved();
  return diff;
}

function readersOfChangedLines({ otherLines: { added, removed } }: Diff): string[] {
  return [...added, ...removed].flatMap(({ crawlers }) => crawlers);
}

/** Throws unless only URLs under the requested patterns changed. */
export function checkPaths(before: Draft, after: Draft, { paths }: Request): void {
  if (before === after) return;
  const diff = provedDiff(before, after);
  const [reader] = readersOfChangedLines(diff);
  if (reader) refuse(`a line such as Crawl-delay would change for ${reader}`);
  for (const { example, crawlers } of diff.changes) {
    if (!paths.some(({ pattern }) => matches(toGlob(pattern), example)))
      refuse(`${example} would change for ${list(crawlers, 3)}`);
  }
}

/** The tokens that a name can match: the whole name, and the leading token that Google reads from it. */
function tokenForms(name: string): string[] {
  return [name, leadingToken(name) || name].map((each) => each.toLowerCase());
}

/** A crawler that was not asked about, and the requested token whose groups it uses or used. */
export interface Follower {
  name: string;
  follows: string;
}

/** Throws unless the requested crawlers changed as asked. Others may change only by using their groups. */
export function checkCrawlers(before: Draft, after: Draft, original: Baseline, { block, allow }: Request): Follower[] {
  for (const crawler of block) {
    if (!isClosed(after.prover, after.rulesFor(crawler))) refuse(`${crawler.name} would not be blocked everywhere`);
  }
  for (const crawler of allow) {
    if (!hasRules(after, crawler, rulesOnceAllowed(original, crawler)))
      refuse(`the block on ${crawler.name} would not be lifted`);
  }
  if (before === after) return [];

  const asked = [...block, ...allow];
  const tokens = new Map(
    asked.flatMap((crawler) => tokenForms(ownToken(crawler)).map((token) => [token, crawler.name])),
  );
  const leaderOf = (crawler: Crawler): string | undefined =>
    [groupsFor(after.file, crawler).token, groupsFor(before.file, crawler).token, ...tokenForms(crawler.name)]
      .map((token) => tokens.get(token?.toLowerCase() ?? ""))
      .find(Boolean);
  const askedNames = new Set(asked.map(({ name }) => name.toLowerCase()));
  const diff = provedDiff(before, after);
  const changed = new Set([...diff.changes.flatMap(({ crawlers }) => crawlers), ...readersOfChangedLines(diff)]);
  return [...changed]
    .filter((name) => !askedNames.has(name.toLowerCase()))
    .map((name) => ({ name, follows: leaderOf(findCrawler(name)) ?? refuse(`${name} would change too`) }));
}
