import type { Crawler } from "../crawlers/crawler.ts";
import { crawlDelayOf } from "../robots/crawl-delay.ts";
import type { Group } from "../robots/file.ts";
import type { Line } from "../robots/lines.ts";
import { type Draft, namesCrawler, ownToken } from "./draft.ts";

export function agentsOf(group: Group, crawlers: readonly Crawler[]): Line[] {
  return group.agents.filter((agent) => crawlers.some((crawler) => namesCrawler(agent, crawler)));
}

/** Whether a change to the group's rules reaches these crawlers only. */
export function isOnlyFor(group: Group, crawlers: readonly Crawler[]): boolean {
  return agentsOf(group, crawlers).length === group.agents.length;
}

/** The crawler's Crawl-delay as a line, to take along when it leaves a shared group. */
export function delayLines(draft: Draft, crawler: Crawler): string[] {
  const delay = crawlDelayOf(draft.ownGroups(crawler), ownToken(crawler).toLowerCase());
  return delay === null ? [] : [`Crawl-delay: ${delay}`];
}
