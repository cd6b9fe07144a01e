// The cases name real hosts, which are never contacted: each is served again on loopback.

import { gzipSync } from "node:zlib";
import { lintRobots, parseRobots } from "canicrawl";
import { checkSitemap, testUrls } from "canicrawl/node";
import { startSite } from "../../test/support/site.js";
import { readCases } from "../cases.js";
import { checkServedPage } from "./formats.js";
import { hasOwnGroup } from "./robots.js";

const pathOf = (url) => url.slice(new URL(url).origin.length);

/** For each kind: what the product gave, and what the case wants. */
const KINDS = {
  match({ robots, agent, url }, { allowed, line, ownGroup }) {
    const verdict = parseRobots(robots).for(agent).check(url);
    return [
      [verdict.allowed, verdict.line, hasOwnGroup(verdict)],
      [allowed, line, ownGroup],
    ];
  },

  async fetch({ routes, agent, url }, { allowed }) {
    const site = await startSite(routes);
    const { results } = await testUrls([site.origin + pathOf(url)], { crawlers: [agent], allowPrivate: true }).finally(
      site.close,
    );
    return [results[0].allowed, allowed];
  },

  // With everything blocked, the report lists every URL that was read.
  async sitemap({ start, routes }, { urls }) {
    const site = await startSite({ "/robots.txt": "User-agent: *\nDisallow: /" });
    for (const [path, route] of Object.entries(routes)) {
      const body = route.body.replaceAll(new URL(start).origin, site.origin);
      site.routes[path] = { ...route, body: route.gzipBody ? gzipSync(body) : body };
    }
    const { blocked } = await checkSitemap(site.origin + pathOf(start), { allowPrivate: true }).finally(site.close);
    return [blocked.map(({ url }) => pathOf(url)), urls.map(pathOf)];
  },

  async page({ url, agent, ...route }, { indexable }) {
    return [(await checkServedPage({ [pathOf(url)]: route }, pathOf(url), agent)).indexable, indexable];
  },

  lint({ robots }, { errors, warnLine }) {
    const linesOf = (wanted) =>
      lintRobots(robots)
        .filter(({ severity }) => severity === wanted)
        .map(({ line }) => line);
    return warnLine ? [linesOf("warning"), [warnLine]] : [linesOf("error").length, errors];
  },
};

export async function* reportedCases() {
  for (const { source, kind, input, expect } of readCases("reported.jsonl"))
    yield [source, ...(await KINDS[kind](input, expect))];
}
