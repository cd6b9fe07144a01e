import { nearest } from "../../core/nearest.ts";
import { quote } from "../../core/text.ts";
import { crawlers } from "../../crawlers/registry.ts";
import { retiredTokens } from "../../crawlers/retired.ts";
import { agentName, agentTokens } from "../../robots/file.ts";
import type { Line } from "../../robots/lines.ts";
import { rewrite } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

/** Short names such as CCBot and AI2Bot are left out, as they are one letter away from other real crawlers. */
const NAMES = crawlers.map(({ name }) => name).filter((name) => name.replace(/\d/g, "").length > 5);
const TOKENS = new Set(crawlers.flatMap(({ tokens }) => tokens.map((token) => token.toLowerCase())));

/** Real files name hundreds of small crawlers, so a name must be very close to count as a slip. */
function meantBy(line: Line): string | undefined {
  const [name = "", leading = ""] = agentTokens(line);
  if (name === "*" || TOKENS.has(name) || retiredTokens.has(name)) return undefined;
  const meant = nearest(name, NAMES, name.length > 15 ? 2 : name.length > 5 ? 1 : 0);
  return meant?.toLowerCase() === leading || meant?.[0]?.toLowerCase() !== name[0] ? undefined : meant;
}

export const misspeltCrawler: LintRule = {
  id: "misspelt-crawler",
  severity: "warning",
  explanation:
    "The name is a letter or a hyphen away from a known crawler that the file does not name. Tokens match whole, so that crawler never uses the group.",
  bad: "User-agent: Goglebot\nDisallow: /print/\n",
  fixed: "User-agent: Googlebot\nDisallow: /print/\n",
  good: "User-agent: aipbot\nDisallow: /print/\n",
  *check({ file, prover }) {
    for (const line of file.groups.flatMap(({ agents }) => agents)) {
      prover.budget.spend(4000);
      const meant = meantBy(line);
      if (!meant || file.byToken.has(meant.toLowerCase())) continue;
      yield {
        line: line.number,
        cause: meant,
        message: `${quote(agentName(line))} looks like ${meant}. Google matches names whole, so ${meant} does not take this group as its own.`,
        fix: `Spell it "${meant}".`,
        edits: rewrite(line, meant),
      };
    }
  },
};
