import * as z from "zod/mini";
import { decodeBytes } from "../core/decode.ts";
import { CanicrawlError, ChoiceNeeded } from "../core/errors.ts";
import { CONFIG_BYTES } from "../core/limits.ts";
import { errorIf } from "../core/outcome.ts";
import { readUpTo } from "../core/streams.ts";
import { byteSize, quote } from "../core/text.ts";
import { nearMisses, selectCrawlers } from "../crawlers/select.ts";
import { findVerdict } from "../proof/access.ts";
import { completes, NOT_PROVED } from "../proof/budget.ts";
import { alike, relevantCrawlers } from "../proof/crawlers.ts";
import { Prover } from "../proof/prover.ts";
import type { Decider } from "../robots/robots.ts";
import { toGlob } from "../robots/rule.ts";
import { Coverage } from "../site/coverage.ts";
import type { SiteRules } from "../site/rules.ts";
import { type Config, configError, readConfig } from "./expectations.ts";
import { callback, file, origin, robotsSource, type source } from "./input.ts";
import { defineJob } from "./job.ts";
import { knownRobots } from "./sources.ts";

export interface Failure extends Decider {
  crawler: string;
  expected: "allowed" | "blocked";
  /** The entry's own path or, for an entry with `*`, a counterexample. */
  url: string;
  entry: string;
  /** The entry's line in the YAML file. */
  entryLine: number;
}

export interface Verification {
  /** The names of the two files. */
  config: string;
  robots: string;
  /** The robots.txt was given as a file, and not fetched. */
  isLocal: boolean;
  /** Null when the search ran out of budget. */
  passed: boolean | null;
  entries: number;
  /** How many entries were checked before the search ended. */
  proved: number;
  failures: Failure[];
  notices: string[];
}

function verify(config: Config, rules: SiteRules, stated: string | undefined): Verification {
  const { robots } = rules;
  const prover = new Prover();
  const coverage = new Coverage(stated, rules);
  const inFile = relevantCrawlers(robots.file);
  const failures: Failure[] = [];
  const notices = new Set<string>();

  let proved = 0;
  const isFinished = completes(() => {
    for (const { crawlers, expected, entry, line: entryLine, target } of config.expectations) {
      const elsewhere = coverage.excludes(target.origin);
      if (elsewhere) throw configError(config.name, entryLine, `${quote(entry)} cannot be checked: ${elsewhere}`);
      const selected = selectCrawlers(crawlers, { inFile });
      for (const notice of nearMisses(crawlers)) notices.add(notice);
      // An entry is matched whole, so the $ that people bring from robots.txt adds nothing.
      const path = target.path.replace(/\$$/, "");
      for (const group of alike(selected, robots)) {
        const set = prover.ruleSet(robots, group[0]);
        const url = path.includes("*") ? findVerdict(prover, set, expected === "blocked", toGlob(`${path}$`)) : path;
        const verdict = url === null ? null : robots.for(group[0]).checkPath(url);
        if (url === null || !verdict || verdict.allowed === (expected === "allowed")) continue;
        for (const { name } of group)
          failures.push({ crawler: name, expected, url, line: verdict.line, rule: verdict.rule, entry, entryLine });
      }
      proved++;
    }
  });
  return {
    config: config.name,
    robots: rules.source.name,
    isLocal: rules.facts.kind === "given",
    passed: isFinished ? failures.length === 0 : null,
    entries: config.expectations.length,
    proved,
    failures,
    notices: [...notices],
  };
}

export const verifyJob = defineJob({
  input: z.object({
    config: file,
    robots: z.optional(robotsSource),
    /** Resolves the config's `robots` value to a file or a URL. */
    locate: callback<(named: string) => z.output<typeof source>>(),
    origin,
  }),
  async run(input, env): Promise<Verification> {
    const { name } = input.config;
    const { bytes, more } = await readUpTo(input.config.open(), CONFIG_BYTES);
    if (more)
      throw new CanicrawlError("too-large", `Cannot read ${name}: it is past the limit of ${byteSize(CONFIG_BYTES)}.`);
    const config = readConfig(name, decodeBytes(bytes));
    const robots = input.robots ?? (config.robots && input.locate(config.robots));
    if (!robots) throw new ChoiceNeeded(`${name} has no robots key.`, "robots");
    const result = verify(config, await knownRobots(robots, env), input.origin);
    for (const message of result.notices) env.notice(message);
    return result;
  },
  assess: ({ entries, proved, failures }) => ({
    judged: proved,
    omissions: [
      { kind: "unjudged", cause: "not-proved", count: entries - proved, unit: "expectation", reason: NOT_PROVED },
    ],
    findings: errorIf(failures.length > 0),
  }),
});
