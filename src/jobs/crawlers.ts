import { ensure, unique } from "../core/collections.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { ALL_CRAWLERS } from "../crawlers/select.ts";
import { type Access, accessOf } from "../proof/access.ts";
import { ANY_PATH } from "../proof/general-paths.ts";
import { Prover } from "../proof/prover.ts";
import { toText } from "../robots/bytes.ts";
import { agentName } from "../robots/file.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import { blocks } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";

export interface CrawlerAccess extends Crawler {
  /** Proved over every URL. Null where no file was given. */
  access: Access | "no-preference" | null;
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

function prove(prover: Prover, set: RuleSet): { access: Access; lines: number[] } {
  const access = accessOf(prover, set);
  if (access === "open") return { access, lines: [] };
  // Where one rule blocks nearly everything, that rule and the holes in it are the story.
  const sweeping = prover.winner(set, ANY_PATH);
  const holes = access === "partial" ? set.rules.filter(({ allow }) => allow) : [];
  const rules = sweeping && blocks(sweeping) ? [sweeping, ...holes] : set.rules.filter(blocks);
  return { access, lines: unique(rules.map(({ line }) => line.number)) };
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

/** How much of a site each crawler may fetch. With no file, the registry alone. */
export function crawlerAccess(robots: CompiledRobots | null, cast: readonly Crawler[] = ALL_CRAWLERS): AccessReport {
  const prover = new Prover();
  const proofs = new Map<RuleSet, ReturnType<typeof prove>>();
  const crawlers = cast.map((crawler): CrawlerAccess => {
    if (!robots) return { ...crawler, access: null, group: null, lines: [], lineCount: 0 };
    const set = prover.ruleSet(robots, crawler);
    const { group } = robots.for(crawler);
    const { access, lines } = ensure(proofs, set, () => prove(prover, set));
    const stated = crawler.preference && group === null ? "no-preference" : access;
    return { ...crawler, access: stated, group, lines: lines.slice(0, LISTED_LINES), lineCount: lines.length };
  });
  return { crawlers, declarations: robots ? declarationsOf(robots) : [] };
}
