import { groupBy, uniqueBy } from "../core/collections.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { findCrawler } from "../crawlers/find.ts";
import { ALL_CRAWLERS, selectCrawlers } from "../crawlers/select.ts";
import { agentName, leadingToken, type RobotsFile } from "../robots/file.ts";
import type { Line } from "../robots/lines.ts";
import { type CompiledRobots, groupsFor, groupsKey } from "../robots/robots.ts";

/** A list of names is no crawler: only its first is read. */
function nameOf(line: Line): string {
  const name = agentName(line);
  return /[,;]/.test(name) ? leadingToken(name) : name;
}

/** The crawler of each user-agent line. `AI2Bot` is one crawler, although Google also reads it as `AI`. */
function namedCrawlers(file: RobotsFile): Crawler[] {
  const names = file.groups.flatMap(({ agents }) => agents.map(nameOf)).filter(Boolean);
  return uniqueBy(names, (name) => name.toLowerCase()).map(findCrawler);
}

/** Everyone whom these files can tell apart: the registry, whoever they name, and any other crawler. */
export function relevantCrawlers(...files: RobotsFile[]): Crawler[] {
  return uniqueBy([...ALL_CRAWLERS, ...files.flatMap(namedCrawlers)], ({ name }) => name.toLowerCase());
}

/** Those of them that the user chose; undefined where there was no choice. */
export function chosenCrawlers(whos: readonly string[] | undefined, ...files: RobotsFile[]): Crawler[] | undefined {
  return whos?.length ? selectCrawlers(whos, { preferences: true, inFile: relevantCrawlers(...files) }) : undefined;
}

/** Crawlers that obey the same groups in each of these files need one search between them. */
export function alike(compared: readonly Crawler[], ...files: CompiledRobots[]): Iterable<[Crawler, ...Crawler[]]> {
  return groupBy(compared, (crawler) =>
    files.map(({ file }) => groupsKey(groupsFor(file, crawler).groups)).join("|"),
  ).values();
}
