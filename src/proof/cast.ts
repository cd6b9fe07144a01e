import { uniqueBy } from "../core/collections.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { findCrawler } from "../crawlers/find.ts";
import { ALL_CRAWLERS, selectCrawlers } from "../crawlers/select.ts";
import { agentName, type RobotsFile } from "../robots/file.ts";

/** The crawler of each user-agent line. `AI2Bot` is one crawler, although Google also reads it as `AI`. */
function namedCrawlers(file: RobotsFile): Crawler[] {
  const names = file.groups.flatMap(({ agents }) => agents.map(agentName)).filter(Boolean);
  return uniqueBy(names, (name) => name.toLowerCase()).map(findCrawler);
}

/** Everyone whom these files can tell apart: the registry, whoever they name, and any other crawler. */
export function castOf(...files: RobotsFile[]): Crawler[] {
  return uniqueBy([...ALL_CRAWLERS, ...files.flatMap(namedCrawlers)], ({ name }) => name.toLowerCase());
}

/** Those of them that the user chose; undefined where there was no choice. */
export function chosenCast(whos: readonly string[] | undefined, ...files: RobotsFile[]): Crawler[] | undefined {
  return whos?.length ? selectCrawlers(whos, { preferences: true, inFile: castOf(...files) }) : undefined;
}
