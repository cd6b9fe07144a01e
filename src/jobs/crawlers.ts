import * as z from "zod/mini";
import { ensure, unique } from "../core/collections.ts";
import { single } from "../core/outcome.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { findCrawler } from "../crawlers/find.ts";
import { crawlers as registry } from "../crawlers/registry.ts";
import { ALL_CRAWLERS, byPurpose, nearMisses } from "../crawlers/select.ts";
import { type Access, accessOf, exceptionsOf } from "../proof/access.ts";
import { chosenCrawlers } from "../proof/crawlers.ts";
import { ANY_PATH } from "../proof/general-paths.ts";
import { Prover } from "../proof/prover.ts";
import { toText } from "../robots/bytes.ts";
import { agentName } from "../robots/file.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import { blocks } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import type { Env } from "../site/env.ts";
import { robotsSource, texts } from "./input.ts";
import { defineJob } from "./job.ts";
import { knownRobots } from "./sources.ts";

export interface CrawlerAccess extends Crawler {
  /** Proved over every URL. Null where no file was given. */
  access: Access | "no-preference" | null;
  /** Where the site is otherwise closed, the patterns that stay open: the first few of `exceptionCount`. */
  exceptions: string[];
  exceptionCount: number;
  /** The crawler may fetch, but honours the file's opt-out from AI training, for all of the site or a part. */
  optedOut: "closed" | "partial" | null;
  group: string | null;
  /** The lines responsible: the first few of `lineCount`. */
  lines: number[];
  lineCount: number;
}

/** A Content-Signal or Content-Usage line. It states a wish and blocks nothing. */
export interface Declaration {
  line: number;
  text: string;
  groups: string[];
}

export interface AccessReport {
  crawlers: CrawlerAccess[];
  declarations: Declaration[];
}

const LISTED_LINES = 20;

type Proved = Pick<CrawlerAccess, "access" | "exceptions" | "exceptionCount" | "lines" | "lineCount">;

const NOT_ASKED: Proved = { access: null, exceptions: [], exceptionCount: 0, lines: [], lineCount: 0 };

function prove(prover: Prover, set: RuleSet): Proved {
  const access = accessOf(prover, set);
  if (access === "open") return { ...NOT_ASKED, access };
  // Where one rule blocks nearly everything, only that rule and its exceptions are listed.
  const holes = exceptionsOf(prover, set);
  const sweeping = holes && prover.winner(set, ANY_PATH);
  const rules = sweeping ? [sweeping, ...holes] : set.rules.filter(blocks);
  const lines = unique(rules.map(({ line }) => line.number)).sort((a, b) => a - b);
  const exceptions = unique(holes?.map(({ pattern }) => pattern) ?? []);
  return {
    access,
    exceptions: exceptions.slice(0, LISTED_LINES),
    exceptionCount: exceptions.length,
    lines: lines.slice(0, LISTED_LINES),
    lineCount: lines.length,
  };
}

function declarationsOf({ file }: CompiledRobots): Declaration[] {
  const groupOf = new Map(file.groups.flatMap((group) => group.extensions.map((line) => [line, group] as const)));
  return file.lines
    .filter(({ key }) => /^content-(?:signal|usage)$/i.test(key))
    .map((line) => ({
      line: line.number,
      text: toText(line.text),
      groups: groupOf.get(line)?.agents.slice(0, LISTED_LINES).map(agentName) ?? [],
    }));
}

/** How much of a site each crawler may fetch. With no file, only the registry's data is returned. */
export function crawlerAccess(
  robots: CompiledRobots | null,
  compared: readonly Crawler[] = ALL_CRAWLERS,
): AccessReport {
  const prover = new Prover();
  const proofs = new Map<RuleSet, Proved>();
  const crawlers = compared.map((crawler): CrawlerAccess => {
    if (!robots) return { ...crawler, ...NOT_ASKED, optedOut: null, group: null };
    const provedFor = (who: Crawler): Proved => {
      const set = prover.ruleSet(robots, who);
      return ensure(proofs, set, () => prove(prover, set));
    };
    const { group } = robots.for(crawler);
    const proved = provedFor(crawler);
    const isNamed = group !== null && group !== "*";
    const wish = crawler.honours && !isNamed && proved.access !== "closed" && provedFor(findCrawler(crawler.honours));
    const optedOut = wish && (wish.access === "closed" || wish.access === "partial") ? wish.access : null;
    const access = crawler.preference && group === null ? "no-preference" : proved.access;
    return { ...crawler, ...proved, access, optedOut, group };
  });
  return { crawlers, declarations: robots ? declarationsOf(robots) : [] };
}

export const crawlersJob = defineJob({
  input: z.object({ source: z.optional(robotsSource), crawlers: z.optional(texts) }),
  async run({ source, crawlers }, env: Env<CrawlerAccess>): Promise<AccessReport> {
    for (const message of nearMisses(crawlers)) env.notice(message);
    const robots = source === undefined ? null : (await knownRobots(source, env)).robots;
    const named = chosenCrawlers(crawlers, ...(robots ? [robots.file] : []));
    const report = crawlerAccess(robots, named ?? (robots ? ALL_CRAWLERS : registry.toSorted(byPurpose)));
    await env.rows(report.crawlers);
    return report;
  },
  assess: () => single(),
});
