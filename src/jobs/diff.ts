// What does an edit to robots.txt change?

import * as z from "zod/mini";
import { type Assessment, errorIf, single } from "../core/outcome.ts";
import { count } from "../core/text.ts";
import { nearMisses } from "../crawlers/select.ts";
import { NOT_PROVED } from "../proof/budget.ts";
import { chosenCrawlers } from "../proof/crawlers.ts";
import { type Change, type Diff, diffCompiled } from "../proof/diff.ts";
import type { Env } from "../site/env.ts";
import type { SiteRules } from "../site/rules.ts";
import type { ListInfo } from "../url-list/row.ts";
import { type Flip, type FlipSummary, ListDiffer } from "./diff-list.ts";
import { listSource, origin, robotsSource, texts } from "./input.ts";
import { defineJob } from "./job.ts";
import type { Skip } from "./skips.ts";
import { knownRobots, openList, readAhead } from "./sources.ts";

export interface DiffReport extends Diff {
  /** The crawlers that were compared, where the user chose them. */
  scope: string[] | null;
  names: [before: string, after: string];
}

export interface ListDiffReport extends DiffReport, FlipSummary {
  list: ListInfo;
}

const sides = z.object({ before: robotsSource, after: robotsSource, crawlers: z.optional(texts) });

async function compare(
  input: z.output<typeof sides>,
  env: Env,
): Promise<{ before: SiteRules; after: SiteRules; named: ReturnType<typeof chosenCrawlers>; diff: DiffReport }> {
  const [before, after] = await Promise.all([knownRobots(input.before, env), knownRobots(input.after, env)]);
  const named = chosenCrawlers(input.crawlers, before.robots.file, after.robots.file);
  for (const message of nearMisses(input.crawlers)) env.notice(message);
  return {
    before,
    after,
    named,
    diff: {
      ...diffCompiled(before.robots, after.robots, named),
      scope: named?.map(({ name }) => name) ?? null,
      names: [before.source.name, after.source.name],
    },
  };
}

/** A line that decides no verdict, such as Sitemap or Crawl-delay, may still matter. */
export function assessDiff({ equivalent, changes, sitemaps, otherLines }: Diff): Assessment {
  return {
    ...single(equivalent === null && NOT_PROVED),
    findings: errorIf(changes.length > 0),
    isUncertain: [sitemaps, otherLines].some(({ added, removed }) => added.length + removed.length > 0),
  };
}

export const diffJob = defineJob({
  input: sides,
  async run(input, env: Env<Change>): Promise<DiffReport> {
    const { diff } = await compare(input, env);
    await env.rows(diff.changes);
    return diff;
  },
  assess: assessDiff,
});

/** `diffJob`, plus the URLs of a list whose verdict changes. */
export const listDiffJob = defineJob({
  input: z.extend(sides, { list: listSource, origin }),
  async run(input, env: Env<Flip | Skip>): Promise<ListDiffReport> {
    const { before, after, named, diff } = await compare(input, env);
    const differ = new ListDiffer(before, after, diff, named, input.origin);
    const { info, batches } = await openList(input.list, differ.coverage.origin, env);
    let rows = 0;
    for await (const batch of readAhead(batches, () => rows === 0 && differ.coverage.origin === null)) {
      await env.rows(differ.judge(batch));
      rows += batch.length;
      env.progress(`Read ${count(rows, "row")}`);
    }
    return { ...diff, ...differ.summary(), list: info };
  },
  assess(result) {
    const { omissions = [], ...proof } = assessDiff(result);
    return { ...proof, judged: result.judged, omissions: [...omissions, ...result.omissions] };
  },
});
