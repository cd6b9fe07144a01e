// What does this release do to search?

import * as z from "zod/mini";
import { compareSites, isHarmful, type PageChange, type SiteChanges, type Surveyed } from "../compare/compare.ts";
import { isLocalName } from "../core/site.ts";
import { count } from "../core/text.ts";
import { NO_ORIGIN } from "../core/url.ts";
import { crawlInput, type Extent, Survey } from "../crawl/crawl.ts";
import { openTarget, type Target, targetSource } from "../crawl/source.ts";
import { NOT_PROVED } from "../proof/budget.ts";
import { firstUrls } from "./first-urls.ts";
import { listSource } from "./input.ts";
import { defineJob, type Env, foundIf, incomplete } from "./job.ts";

export interface SiteDiff extends SiteChanges {
  sides: [before: SideSummary, after: SideSummary];
}

interface SideSummary extends Extent, Pick<Target, "kind" | "name" | "wasStopped"> {
  /** When a snapshot was made. */
  date?: string;
  /** Its robots.txt: a file's path, or a URL. */
  robots: string;
}

/** How surely a side is at the site's real address. The other is judged as the surer one's. */
function addressPriority({ kind, home, saved }: Target): number {
  if (home.origin === NO_ORIGIN) return 0;
  return saved ? 4 : kind === "folder" ? 1 : isLocalName(home.hostname) ? 2 : 3;
}

function summaryOf({ survey }: Surveyed): SideSummary {
  const { kind, name, saved, wasStopped } = survey.target;
  const robots = survey.rules.source.name;
  return { kind, name, date: saved?.date, wasStopped, robots: survey.fileOf(robots) ?? robots, ...survey.extent };
}

export const siteDiffJob = defineJob({
  input: z.object({ before: targetSource, after: targetSource, ...crawlInput, list: z.optional(listSource) }),

  async run({ as, list, maxPages, ...input }, env: Env<PageChange>): Promise<SiteDiff> {
    const quiet = { ...env, notice() {} };
    const [before, after] = [
      await openTarget(input.before, undefined, quiet),
      await openTarget(input.after, undefined, quiet),
    ];
    const isAfterSurer = addressPriority(after) > addressPriority(before);
    // Scripts are run on both sides or on neither.
    const render =
      input.render ??
      (before.kind === "folder" || after.kind === "folder" ? false : (before.saved?.render ?? after.saved?.render));
    // Otherwise the side with credentials would be asked for the actions that the other had followed.
    const hasCredentials = [before, after].some((side) => side.hasCredentials && !side.saved);
    const surer = isAfterSurer ? after : before;
    const first = list && (await firstUrls(list, as ?? surer.home, env));
    const surveyed = async (target: Target, address: URL | undefined): Promise<Surveyed> => {
      const source = target === before ? input.before : input.after;
      const placed = target.saved || !address ? target : await openTarget(source, address, quiet);
      const survey = new Survey(
        target.saved ? placed : { ...placed, hasCredentials },
        { maxPages, render, first },
        env,
      );
      return { survey, site: await survey.finish() };
    };
    const anchor = await surveyed(surer, as);
    const other = await surveyed(isAfterSurer ? before : after, as ?? anchor.survey.home);
    const sides = isAfterSurer ? ([other, anchor] as const) : ([anchor, other] as const);
    const changes = await compareSites(...sides);
    await env.rows(changes.pages);
    return { ...changes, sides: [summaryOf(sides[0]), summaryOf(sides[1])] };
  },

  outcome(result) {
    if (isHarmful(result)) return foundIf(true);
    if (result.equivalent === null) return incomplete(NOT_PROVED);
    const down = result.sides.find(({ stoppedBy, date }) => stoppedBy === "down" && !date);
    if (down) return incomplete(`${down.name} stopped answering, so its crawl ended early.`);
    const closed = result.sides.find(({ notAsked }) => notAsked);
    if (closed) return incomplete(`${closed.name} was not compared in full. ${closed.notAsked}`);
    const [, later] = result.sides;
    if (later.wasStopped)
      return incomplete(
        `The later crawl of ${later.name} was stopped early, so it cannot show what became of the other pages.`,
      );
    if (result.unanswered > 0)
      return incomplete(`${count(result.unanswered, "URL")} gave no answer, and could not be compared.`);
    return result.compared === 0 ? incomplete("No page could be compared.") : foundIf(false);
  },
});
