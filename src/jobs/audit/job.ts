// What keeps this site out of search?

import * as z from "zod/mini";
import { isIndexable } from "../../checks/page/judge.ts";
import type { SitePage } from "../../checks/site/graph.ts";
import { madeUpMatches } from "../../checks/site/made-up.ts";
import { knownCause } from "../../checks/site/pages.ts";
import { compareVariant, type Variant, variantsOf } from "../../checks/site/variants.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { isGone } from "../../core/fetcher.ts";
import { reaches } from "../../core/finding.ts";
import { NO_ORIGIN } from "../../core/url.ts";
import { crawlInput, type Extent, Survey } from "../../crawl/crawl.ts";
import { untilStopped } from "../../crawl/pages.ts";
import { NO_RENDERING, type RenderTally, tallied } from "../../crawl/render-plan.ts";
import { openTarget, type Target, targetSource } from "../../crawl/source.ts";
import { type LintFinding, lintCompiled } from "../../lint/lint.ts";
import { completes } from "../../proof/budget.ts";
import { isKnown, type SourceInfo } from "../../site/source.ts";
import { type AccessReport, crawlerAccess } from "../crawlers.ts";
import { firstUrls } from "../first-urls.ts";
import { callback, listSource } from "../input.ts";
import { defineJob, type Env, foundIf, incomplete } from "../job.ts";
import { sitemapSummary } from "../sitemap/check.ts";
import { type FilteredFindings, threshold, withoutIgnored } from "../threshold.ts";
import { AUDIT_RULES, type AuditFinding, auditFindings } from "./findings.ts";
import { type SiteSummary, summaryOfSite } from "./summary.ts";

export interface Audit extends AccessReport, FilteredFindings<AuditFinding>, Extent, SiteSummary {
  /** The address that it was judged as, or else the folder's name. */
  site: string;
  target: Pick<Target, "kind" | "name">;
  /** When its facts were gathered, in ISO 8601. */
  date: string;
  robots: SourceInfo;
  lint: LintFinding[];
  variants: Variant[];
  /** Null where the site has no sitemap. */
  sitemaps: ReturnType<typeof sitemapSummary> | null;
  /** The home page first. */
  pages: SitePage[];
  indexable: number;
  scripts: RenderTally;
}

const ROWS_AT_ONCE = 2000;

export const STOPPED = {
  user: "The crawl was stopped.",
  down: "The site stopped answering, so the crawl ended early.",
};

/** With no Sitemap line, /sitemap.xml was only a guess, and finding nothing there is no error. */
function hasSitemap({
  rules,
  sitemaps: {
    files: [file],
    findings,
  },
}: Survey): boolean {
  const isAbsent =
    isGone(file?.status ?? null) || (!file?.redirects && findings.some(({ id }) => id === "unsupported-format"));
  return rules.robots.sitemaps.length > 0 || file?.kind !== null || !isAbsent;
}

async function variantsIn({ target, site, home, rules }: Survey): Promise<Variant[]> {
  const others = await Promise.all(
    (target.kind === "live" ? variantsOf(home) : []).map((origin) => site.rules(origin)),
  );
  return others.flatMap((other) => (other ? compareVariant(rules, other) : []));
}

export const auditJob = defineJob({
  input: z.object({
    target: targetSource,
    ...crawlInput,
    /** Its pages are checked first, and its clicks rank the findings. */
    list: z.optional(listSource),
    /** Takes the lines of a snapshot. */
    record: z.optional(callback<(line: string) => void>()),
    ...threshold(AUDIT_RULES),
  }),

  async run({ list, ignore, ...input }, env: Env<SitePage>): Promise<Audit> {
    const target = await openTarget(input.target, input.as, env);
    const survey = new Survey(
      target,
      { ...input, isThorough: true, first: list && (await firstUrls(list, target.home, env)) },
      env,
    );
    const site = await survey.finish();
    const { rules, home: address, extent } = survey;
    const variants = (await untilStopped(variantsIn(survey), env.stop)) ?? [];
    survey.recorder?.end(extent.stoppedBy === "user");
    const [home] = site.pages;
    if (!home) throw new CanicrawlError("unreachable", "It was stopped before the home page was read.");

    for (const page of madeUpMatches(site)) page.uncertain = true;
    const origin = address.origin === NO_ORIGIN ? null : address.origin;
    const lint = lintCompiled(rules.robots, { origin });
    let access: AccessReport = { crawlers: [], declarations: [] };
    if (isKnown(rules.source)) completes(() => (access = crawlerAccess(rules.robots)));
    const closed = access.crawlers.filter((each) => each.access === "closed");
    const front = {
      robots: rules.source,
      closed,
      home,
      homeCause: knownCause(home, site),
      hasSitemap: hasSitemap(survey),
    };
    const sitemaps = front.hasSitemap ? survey.sitemaps.findings.filter(({ id }) => !id.startsWith("robots-")) : [];
    const findings = auditFindings({ site, front, lint, variants, sitemaps, fileOf: (url) => survey.fileOf(url) });
    for (let at = 0; at < site.pages.length; at += ROWS_AT_ONCE)
      await env.rows(site.pages.slice(at, at + ROWS_AT_ONCE));
    return {
      site: origin ? address.href.slice(0, -1) : target.name,
      target: { kind: target.kind, name: target.name },
      date: new Date(survey.now).toISOString(),
      ...extent,
      indexable: site.pages.filter(isIndexable).length,
      scripts: site.pages.reduce(tallied, NO_RENDERING),
      ...withoutIgnored(findings, ignore),
      ...summaryOfSite(site.pages, site.home),
      robots: { ...rules.source, origin },
      lint,
      ...access,
      variants,
      sitemaps: front.hasSitemap ? sitemapSummary(survey.sitemaps, ignore) : null,
      pages: site.pages,
    };
  },

  outcome({ findings, stoppedBy, pages, notAsked }, { failOn }) {
    if (stoppedBy === "server-limit" && notAsked) return incomplete(notAsked);
    if (stoppedBy === "user" || stoppedBy === "down") return incomplete(STOPPED[stoppedBy]);
    const unseen = pages.find(({ reason }) => reason === "unreachable")?.summary ?? notAsked;
    return unseen && !reaches(findings, failOn) ? incomplete(unseen) : foundIf(reaches(findings, failOn));
  },
});
