import { list, quote } from "../../core/text.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { ANY_OTHER } from "../../crawlers/registry.ts";
import { isClosed } from "../../proof/access.ts";
import { castOf } from "../../proof/cast.ts";
import { alike } from "../../proof/diff.ts";
import { flipBy, onlyIn } from "../../proof/flips.ts";
import { toText } from "../../robots/bytes.ts";
import { agentName, agentTokens } from "../../robots/file.ts";
import type { Line } from "../../robots/lines.ts";
import { groupsFor } from "../../robots/robots.ts";
import type { RuleSet } from "../../robots/rule-set.ts";
import { insertAfter } from "../../robots/splice.ts";
import type { Context, Issue, LintRule } from "../rule.ts";

interface Escape {
  agent: Line;
  /** The `*` lines that no longer hold. */
  lines: Line[];
  example: string;
  /** Where copies of them would go. */
  lastLine: Line;
  isSearch: boolean;
}

function isSearch({ purpose }: Crawler): boolean {
  return purpose === "search" || purpose === "ai-search";
}

function* escapes({ robots, file, prover }: Context, general: RuleSet): Iterable<Escape> {
  const cast = castOf(file).filter(({ followsStar }) => followsStar);
  for (const crawlers of alike(cast, robots)) {
    const crawler = crawlers.find(isSearch) ?? crawlers[0];
    const own = prover.ruleSet(robots, crawler);
    if (own === general || isClosed(prover, own)) continue;
    const freed = onlyIn(prover, general, own).flatMap((rule) => {
      const example = rule.allow ? null : flipBy(prover, rule, general, own);
      return example === null ? [] : [{ line: rule.line, example }];
    });
    const token = groupsFor(file, crawler).token?.toLowerCase() ?? "";
    const [group] = own.groups;
    const agent = group?.agents.find((line) => agentTokens(line).includes(token));
    if (!freed[0] || !group || !agent) continue;
    const lastLine = group.rules.at(-1) ?? group.agents.at(-1) ?? agent;
    yield {
      agent,
      lines: freed.map(({ line }) => line),
      example: freed[0].example,
      lastLine,
      isSearch: isSearch(crawler),
    };
  }
}

function warning({ agent, lines, example, lastLine }: Escape): Issue {
  const rules = list(
    lines.map(({ text, number }) => `${quote(toText(text))} (line ${number})`),
    3,
  );
  return {
    line: agent.number,
    cause: String(agent.number),
    message: `${agentName(agent)} has its own group, so Google's matching skips the * group for it. It escapes ${rules}.`,
    fix: "If those rules should hold for it too, repeat them in its group.",
    example,
    edits: insertAfter(
      lastLine,
      lines.map(({ text }) => text),
    ),
  };
}

export const groupReplacesStar: LintRule = {
  id: "group-replaces-star",
  severity: "warning",
  explanation:
    "A crawler with a group of its own does not obey the `*` group at all. This is a warning for search and AI search crawlers, unless `*` closes the whole site. Other cases are mostly meant, and share one note.",
  bad: "User-agent: *\nDisallow: /drafts/\n\nUser-agent: Googlebot\nDisallow: /print/\n",
  good: "User-agent: *\nDisallow: /drafts/\n\nUser-agent: Googlebot\nDisallow: /print/\nDisallow: /drafts/\n",
  *check(context) {
    const general = context.prover.ruleSet(context.robots, ANY_OTHER);
    const isAllowList = isClosed(context.prover, general);
    const rest: Escape[] = [];
    for (const each of escapes(context, general)) {
      if (each.isSearch && !isAllowList) yield warning(each);
      else rest.push(each);
    }
    const [first] = rest.sort((a, b) => a.agent.number - b.agent.number);
    if (!first) return;
    const names = list(
      rest.map(({ agent }) => agentName(agent)),
      4,
    );
    yield {
      line: first.agent.number,
      severity: "note",
      message: `A group of their own frees these from * rules such as line ${first.lines[0]?.number}: ${names}.`,
      fix: "Nothing, if that is meant. Otherwise repeat the * rules in their groups.",
      example: first.example,
    };
  },
};
