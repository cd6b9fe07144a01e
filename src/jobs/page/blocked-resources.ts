import { groupBy, unique } from "../../core/collections.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { clip, count, list, quote } from "../../core/text.ts";
import { addressOf, pathOf } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { finding, type Page, type PageFinding } from "../../page/page.ts";
import { type Resource, resourcesOf } from "../../page/resources.ts";
import type { PageContext } from "./context.ts";
import type { BlockedResource } from "./result.ts";

const LISTED_RESOURCES = 200;

const PREVIEWERS = {
  // X falls back to og:image, but only where the page has no image of its own for it.
  "og:image": ["facebookexternalhit", "LinkedInBot"].map(findCrawler),
  "twitter:image": [findCrawler("Twitterbot")],
};

function fetchersOf({ kind }: Resource, crawler: Crawler, hasTwitterImage: boolean): Crawler[] {
  if (kind === "og:image") return [...PREVIEWERS[kind], ...(hasTwitterImage ? [] : PREVIEWERS["twitter:image"])];
  if (kind === "twitter:image") return PREVIEWERS[kind];
  return kind === "image" && crawler === GOOGLEBOT ? [crawler, findCrawler("Googlebot-Image")] : [crawler];
}

function toFinding(blocked: [BlockedResource, ...BlockedResource[]]): PageFinding {
  const [{ url, kind, line, rule }] = blocked;
  const crawlers = list(unique(blocked.map(({ crawler }) => crawler)));
  const others = unique(blocked.map((each) => each.url)).length - 1;
  const cause =
    line === null
      ? "its host's robots.txt answers with an error"
      : `line ${line} of its host's robots.txt, ${quote(rule ?? "")}`;
  const what = `The ${kind} ${clip(url)}${others > 0 ? ` (and ${count(others, "other")})` : ""} is blocked for ${crawlers}: ${cause}.`;
  if (kind.includes(":"))
    return finding(
      "blocked-preview-image",
      "warning",
      null,
      `${what} Shared links show no picture.`,
      "Allow the image for those crawlers.",
    );
  const effect = kind === "image" ? "It stays out of image search." : "The page is rendered without it.";
  return finding(
    "blocked-resource",
    kind === "image" ? "note" : "warning",
    null,
    `${what} ${effect}`,
    "If the page needs it, allow it.",
  );
}

/** Judges each resource by its own host's robots.txt. The resources themselves are not fetched. */
export async function checkResources(
  context: PageContext,
  page: Page,
): Promise<{ blocked: BlockedResource[]; findings: PageFinding[] }> {
  const resources = resourcesOf(page);
  const hasTwitterImage = resources.some(({ kind }) => kind === "twitter:image");
  const byOrigin = groupBy(resources, ({ url }) => url.origin);
  const asked = unique([page.url.origin, ...byOrigin.keys()]).slice(0, PAGE_LIMITS.resourceOrigins);
  const unknown = new Set(byOrigin.keys());

  const judgeOrigin = async (origin: string): Promise<BlockedResource[]> => {
    const rules = await context.rules.get(origin);
    if (!rules || rules.source.failure) return [];
    unknown.delete(origin);
    return (byOrigin.get(origin) ?? []).flatMap((resource) =>
      fetchersOf(resource, context.crawler, hasTwitterImage).flatMap((crawler): BlockedResource[] => {
        const { allowed, line, rule } = rules.check(crawler, pathOf(resource.url.href));
        return allowed
          ? []
          : [{ url: addressOf(resource.url), kind: resource.kind, crawler: crawler.name, line, rule }];
      }),
    );
  };
  const blocked = (await Promise.all(asked.map(judgeOrigin))).flat();
  const findings = [
    ...groupBy(blocked, ({ url, kind, line }) => `${new URL(url).origin} ${kind} ${line}`).values(),
  ].map(toFinding);
  if (unknown.size > 0) {
    const why = context.fetcher ? "their robots.txt was not reached" : "their robots.txt was not given";
    findings.push(
      finding("resources-not-checked", "note", null, `Resources on ${list([...unknown], 3)} were not checked: ${why}.`),
    );
  }
  return { blocked: blocked.slice(0, LISTED_RESOURCES), findings };
}
