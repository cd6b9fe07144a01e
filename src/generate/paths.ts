// A path is meant for every crawler, so it goes into each crawler's own group too: those do not read the * group.

import type { Crawler } from "../crawlers/crawler.ts";
import { ANY_OTHER } from "../crawlers/registry.ts";
import { findVerdict, isClosed } from "../proof/access.ts";
import { alike, relevantCrawlers } from "../proof/crawlers.ts";
import type { Group } from "../robots/file.ts";
import { escapePattern, toGlob } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import { type Draft, swapRules } from "./draft.ts";
import type { PathRule } from "./request.ts";

function ruleText({ allow, pattern }: PathRule): string {
  return `${allow ? "Allow" : "Disallow"}: ${pattern}`;
}

function isWanted(draft: Draft, set: RuleSet, { allow, pattern }: PathRule): boolean {
  const opposite = set.rules.some((rule) => rule.pattern === pattern && rule.allow && !allow);
  const present = set.rules.some((rule) => rule.pattern === pattern && rule.allow === allow);
  return (opposite || !present) && findVerdict(draft.prover, set, !allow, toGlob(pattern)) !== null;
}

function addRule(draft: Draft, rule: PathRule, openGeneral: boolean): Draft {
  const classes = [...alike(relevantCrawlers(draft.file), draft.robots)].map((crawlers) => {
    const set = draft.rulesFor(crawlers[0]);
    const isGeneral = crawlers.includes(ANY_OTHER);
    return { crawlers, set, isGeneral, shutOut: isClosed(draft.prover, set) && !(isGeneral && openGeneral) };
  });
  const ofShutOut = new Set(classes.flatMap(({ set, shutOut }) => (shutOut && rule.allow ? set.groups : [])));
  const homes = new Set<Group>();
  const touched = new Set<Group>();
  const homeless: Crawler[] = [];
  for (const { crawlers, set, isGeneral, shutOut } of classes) {
    if (shutOut || (set.groups.length === 0 && !isGeneral) || !isWanted(draft, set, rule)) continue;
    for (const group of set.groups) touched.add(group);
    const home = set.groups.find((group) => homes.has(group)) ?? set.groups.findLast((group) => !ofShutOut.has(group));
    if (home) homes.add(home);
    else
      homeless.push(...(isGeneral ? [ANY_OTHER] : crawlers.filter((crawler) => draft.ownGroups(crawler).length > 0)));
  }
  const edits = [...touched].flatMap((group) => {
    // An empty rule only holds a place, and an equal rule of the other kind says the opposite of what is asked.
    const dropped = group.rules.filter(({ kind, value }) =>
      value === ""
        ? homes.has(group)
        : (kind === "allow") !== rule.allow && escapePattern(value) === rule.pattern && !ofShutOut.has(group),
    );
    const present = group.rules.some(
      ({ kind, value }) => (kind === "allow") === rule.allow && escapePattern(value) === rule.pattern,
    );
    const added = homes.has(group) && !present ? [ruleText(rule)] : [];
    return dropped.length + added.length > 0 ? swapRules(group, dropped, added) : [];
  });
  return draft.edited(edits).withGroup(homeless, [ruleText(rule)]);
}

/** Crawlers that are shut out stay so. With `openGeneral`, an Allow still goes into a closed `*` group. */
export function addPaths(draft: Draft, rules: readonly PathRule[], { openGeneral }: { openGeneral: boolean }): Draft {
  return rules.reduce((current, rule) => addRule(current, rule, openGeneral), draft);
}
