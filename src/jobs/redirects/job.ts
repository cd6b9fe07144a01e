// Does each old URL lead where the map says?

import pMap from "p-map";
import * as z from "zod/mini";
import { causeText } from "../../checks/page/cause.ts";
import type { PageResult } from "../../checks/page/judge.ts";
import type { Visit } from "../../checks/page/visit.ts";
import { doubtsIn } from "../../checks/site/host.ts";
import { unique, uniqueBy } from "../../core/collections.ts";
import { ChoiceNeeded } from "../../core/errors.ts";
import { wasNotRequested } from "../../core/fetcher.ts";
import { FETCH_LIMITS } from "../../core/limits.ts";
import { folded } from "../../core/outcome.ts";
import { isLocalName, typedUrl } from "../../core/site.ts";
import { clip, count, figure } from "../../core/text.ts";
import { hrefOf, NO_ORIGIN, pathOf } from "../../core/url.ts";
import { renderPlan } from "../../crawl/render-plan.ts";
import { openSource } from "../../crawl/source.ts";
import { actionsOn } from "../../crawl/visit.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { BREAKING, faultText } from "../../hosts/host.ts";
import { type HostSummary, hostSummary } from "../../hosts/served.ts";
import { bulkOf } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import type { InputFolder } from "../../site/input.ts";
import { Site } from "../../site/site.ts";
import { crawlInput, folder, origin } from "../input.ts";
import { defineJob } from "../job.ts";
import { isSkip, type Skip, SkipLog, withoutSkips } from "../skips.ts";
import { Asker } from "./asker.ts";
import { ListedPages } from "./listed.ts";
import { type MapRow, mapRow, mapSource, type RedirectMap, readMap } from "./map.ts";
import { OtherUrls } from "./other-urls.ts";
import { outcomeOf } from "./outcome.ts";
import { assessRedirects, isHostFormat, type RedirectReport, type RedirectResult, redirectReport } from "./result.ts";

const inputSchema = z.object({
  /** A list, or rows that were read from one. */
  map: z.union([mapSource, z.array(mapRow)]),
  origin,
  /** A build to check the map against, in place of a site. */
  folder: z.optional(folder),
  /** The address that the folder, or the preview at `origin`, will have. */
  as: crawlInput.as,
  hostedOn: crawlInput.hostedOn,
  render: crawlInput.render,
});

const TOLD_FAULTS = 5;

type Input = z.output<typeof inputSchema>;

/** A map, and what it is checked against. */
interface Subject {
  map: RedirectMap;
  site: Site;
  /** A preview's own origin. */
  preview?: URL;
  host?: HostSummary | null;
  hostFaults?: string[];
}

/** Decides which of the two origins is the preview. If only one is local, it is that one; otherwise `site`. */
function previewOf(address: string, site: string | null): [preview: string, address: string] {
  if (!site || site === address) throw new ChoiceNeeded(`Where is the preview that will be ${address}?`, "origin");
  const [isAddressLocal, isSiteLocal] = [address, site].map((each) => isLocalName(new URL(each).hostname));
  return isAddressLocal && !isSiteLocal ? [address, site] : [site, address];
}

function mapOf(
  { map, as }: Input,
  site: string | undefined,
  env: Env,
  spare?: string,
): ReturnType<typeof readMap> | (RedirectMap & { origin: null }) {
  return Array.isArray(map)
    ? { rows: map, skipped: [], skippedCount: 0, omissions: [], origin: null }
    : readMap(map, site, env, { spare, as: as?.origin });
}

async function onServer(input: Input, env: Env): Promise<Subject> {
  const map = await mapOf(input, input.origin ?? input.as?.origin, env);
  if (!input.as) return { map, site: env.web.live };
  const [preview, address] = previewOf(
    input.as.origin,
    input.origin ?? bulkOf(map.rows.map(({ from }) => URL.parse(from)?.origin)),
  );
  const atAddress = (url: string): string =>
    url.startsWith(`${preview}/`) ? address + url.slice(preview.length) : url;
  const rows = map.rows.map(({ from, expected, ...row }) => ({
    ...row,
    from: atAddress(from),
    expected: expected && atAddress(expected),
  }));
  return { map: { ...map, rows }, site: new Site(env.web.preview(preview, address)), preview: new URL(preview) };
}

/** A folder that does not show its address is taken to be at the map's. */
async function inFolder(input: Input, build: InputFolder, env: Env): Promise<Subject> {
  const as = input.as ?? (input.origin ? new URL(input.origin) : undefined);
  const opened = await openSource(build, { as, hostedOn: input.hostedOn }, { ...env, notice() {} });
  const known = opened.home.origin === NO_ORIGIN ? undefined : opened.home.origin;
  const map = await mapOf(input, known, env, NO_ORIGIN);
  const source = known || !map.origin ? opened : opened.at(new URL(map.origin));
  const described = source.describeHost?.();
  const needsProxy = described?.problems.find(({ cause }) => cause === "base-path");
  const [host, format] = [hostSummary(described), map.list?.format];
  // On a static host, such a file is a list of what that host's own rules must do.
  if ((format === "nginx" || format === "Apache") && (!host?.candidates.length || host.name === "single-page"))
    throw new ChoiceNeeded(`A folder is not served by ${format}'s rules. Name a server that runs them.`, "origin");
  // The host's own rules may be written without the base path.
  const base = (source.root ?? source.home).pathname.slice(0, -1);
  const isUnderBase = (href: string): boolean => pathOf(href).startsWith(`${base}/`);
  const lacksBase = isHostFormat(format) && !map.rows.some(({ from }) => isUnderBase(from));
  const rows = map.rows.map(({ from, expected, ...row }) => ({
    ...row,
    from: from.replace(/^https?:\/\/[^/]*/, (site) => site + base),
    expected: expected?.startsWith("/") && !isUnderBase(expected) ? base + expected : expected,
  }));
  return {
    map: lacksBase ? { ...map, rows } : map,
    site: new Site(source.gatherer),
    host: host && { ...host, notDeployed: host.notDeployed ?? needsProxy?.message },
    hostFaults: described?.problems
      .filter(({ cause }) => BREAKING.includes(cause) || cause === "hidden-file")
      .slice(0, TOLD_FAULTS)
      .map(faultText),
  };
}

/** Why a folder cannot show what a row's URL gets, if it cannot. */
function whyUnseen({ steps: [first] }: Visit, { reason, summary }: PageResult): string | false {
  return reason === "handed-over" ? summary : first.kind === "unknown" && "it is not on the folder's site";
}

function doubtAbout({ uncertain, findings, summary }: PageResult): string | undefined {
  return uncertain ? (findings.find((each) => each.uncertain)?.message ?? summary) : undefined;
}

export const redirectsJob = defineJob({
  input: inputSchema,

  async run(input, env: Env<RedirectResult>): Promise<RedirectReport> {
    const { web, now, progress } = env;
    const { map, site, preview, host, hostFaults } = await (input.folder
      ? inFolder(input, input.folder, env)
      : onServer(input, env));
    const options = {
      crawler: GOOGLEBOT,
      now,
      isOneOfMany: true,
      fetchesBlocked: true,
      followsBlocked: true,
      render: renderPlan(input.render, input.folder ? null : "shells"),
      leaves: actionsOn(web, preview),
    };
    const [unseen, asker] = [new SkipLog(), new Asker(site, options, { isFolder: input.folder !== undefined })];
    const named = input.as ?? (input.origin ? new URL(input.origin) : undefined);
    const listed = new ListedPages(site, asker, env);
    const others = new OtherUrls(listed, async (url) => (await asker.other(url)).page);
    const faultsBy = async ({ row, from, aside }: MapRow): Promise<string[]> => {
      if (aside === "site") return listed.faults(typedUrl(from).origin);
      const { page } = await asker.other(from);
      // A login or an API may rightly refuse the request.
      const fails = page.finalState === "http-error" && page.status !== 401 && page.status !== 405;
      return fails ? [`Row ${row} rewrites ${clip(pathOf(from))}, which then ${causeText([page])}.`] : [];
    };
    const redirecting = map.rows.filter(({ aside }) => !aside);
    // One site only, since a server's limit on rows would not bound the requests for many.
    const asides = uniqueBy(
      map.rows.filter(({ aside }) => aside),
      ({ aside, from }) => (aside === "site" ? aside : from),
    );
    let done = 0;
    const checkRow = async ({ row, from, expected, reach }: MapRow): Promise<RedirectResult | Skip | undefined> => {
      const url = typedUrl(from);
      const pair = { row, from: url.origin === NO_ORIGIN ? hrefOf(url) : from, expected };
      const { visited, page } = await asker.row(from, expected);
      progress(`Checked ${figure(++done)} of ${count(redirecting.length, "row")}`);
      const { last } = visited;
      if (last.kind === "failed" && wasNotRequested(last.failure))
        return { row, text: pair.from, why: last.failure.cause };
      if (preview?.port && page.reason === "leaves-site" && URL.parse(page.finalUrl ?? "")?.host === preview.hostname)
        return {
          row,
          text: pair.from,
          why: "it redirects to the preview's name without its port, as nginx's $host does, so its target was not seen",
        };
      const why = input.folder && whyUnseen(visited, page);
      if (why) return void unseen.add({ row, text: pair.from }, { kind: "setAside", why, isSample: true });
      const { finalUrl, reason, finalState, summary, hops, rule } = page;
      const outcome = outcomeOf(pair, visited, page, named);
      if (input.folder && outcome === "right" && reason === "leaves-site" && finalUrl?.startsWith(`${url.origin}/`))
        return void unseen.add(
          { row, text: pair.from },
          { kind: "setAside", why: "it leads out of the base path, which the folder does not show", isSample: true },
        );
      const doubt =
        outcome === "right" &&
        (doubtAbout(page) ?? (await others.doubtAbout({ row, from, expected, reach }, finalUrl)));
      return {
        ...pair,
        finalUrl,
        outcome,
        ...(doubt && { doubt }),
        reason,
        finalState,
        summary,
        hops,
        rule,
      };
    };
    // Under a Crawl-delay rows run one at a time, so that a job that times out still has some finished rows.
    const origins = unique(map.rows.map(({ from }) => typedUrl(from).origin));
    const rules = origins.length === 1 ? await site.rules(origins.join()) : null;
    const concurrency = rules && web.crawlDelay(rules) > 0 ? 1 : FETCH_LIMITS.sites;
    const all = (await pMap(redirecting, checkRow, { concurrency })).filter((each) => each !== undefined);
    const results = withoutSkips(all);
    await env.rows(results);
    const siteFaults = (await pMap(asides, faultsBy, { concurrency })).flat();
    const { skipped, skippedCount, omissions } = unseen.summary();
    const withUnseen = {
      ...map,
      skipped: [...map.skipped, ...skipped],
      skippedCount: map.skippedCount + skippedCount,
      omissions: folded([...map.omissions, ...omissions]),
    };
    return {
      ...redirectReport(results, withUnseen, {
        notAsked: all.filter(isSkip),
        siteFaults,
      }),
      host,
      hostFaults,
      hostDoubt: doubtsIn(results)[0]?.message,
    };
  },

  assess: assessRedirects,
});
