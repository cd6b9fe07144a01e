// Checks whether the server answers a crawler's User-Agent differently from ours.

import { groupBy, unique } from "../../core/collections.ts";
import { wasNotRequested } from "../../core/fetcher.ts";
import type { Finding } from "../../core/finding.ts";
import { clip, list } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import { directivesOf } from "../../page/directives.ts";
import { rulesAbout } from "../rule.ts";
import { differenceIn, fileDifferenceIn, OTHER_TEXT } from "./cloaking.ts";
import { type Probe, type Step, statusOf, type Visit } from "./visit.ts";

/** Describes the parts of a response that must match for both User-Agents. Null where nothing is known. */
function answerText(step: Step, { crawler }: Probe, now: number): string | null {
  if (step.kind === "failed" && wasNotRequested(step.failure)) return null;
  if (step.kind === "failed") return step.failure.code === "challenged" ? "a firewall's challenge" : "nothing";
  if (!("page" in step)) return null;
  const page = step.scripts?.served ?? step.page;
  // The query is dropped, since a token in it would differ on every request.
  if (step.kind === "redirect" && !step.scripts)
    return `${page.status} with a redirect to ${clip(hrefOf(step.redirect.target).replace(/\?.*/, ""))}`;
  const { noindex, nofollow } = directivesOf(page, crawler, now);
  const rules = list([noindex ? "noindex" : [], nofollow ? "nofollow" : []].flat());
  return rules ? `${page.status} with ${rules}` : String(page.status);
}

function contentDifference({ ours, theirs, hasOtherText, doubt, isOfResource }: Probe): string | undefined {
  if (!("page" in ours && "page" in theirs)) return undefined;
  if (isOfResource) return fileDifferenceIn(ours.page, theirs.page);
  return (
    differenceIn(ours.scripts?.served ?? ours.page, theirs.page) ??
    (hasOtherText ? OTHER_TEXT : doubt && `a page that has the finding ${doubt}`)
  );
}

/** By each crawler's name, whether the server refuses that name alone, or sends it alone a noindex. A 429 is only about our pace. */
export function refusalsIn({ probes, now }: Visit): Record<string, boolean> {
  const statusAt = (step: Step): number => statusOf(step) ?? Infinity;
  const isNoindex = (step: Step, { crawler }: Probe): boolean =>
    "page" in step &&
    statusAt(step) < 300 &&
    directivesOf(step.scripts?.served ?? step.page, crawler, now).noindex !== null;
  const isShutOut = (probe: Probe): boolean =>
    (statusAt(probe.theirs) >= 400 && statusAt(probe.theirs) !== 429) ||
    (isNoindex(probe.theirs, probe) && !isNoindex(probe.ours, probe));
  const known = probes.filter(
    (probe) => !probe.isOfResource && answerText(probe.theirs, probe, now) && statusAt(probe.ours) < 400,
  );
  return Object.fromEntries(
    [...groupBy(known, ({ crawler }) => crawler.name)].map(([name, same]) => [name, same.some(isShutOut)]),
  );
}

/** The cause of a difference in what early snapshots did not ask for. */
function laterCauseOf({ isOfResource, hasOtherText, doubt }: Probe): "resource" | "text" | undefined {
  return isOfResource ? "resource" : hasOtherText || doubt ? "text" : undefined;
}

export function isOnTextOrResource({ cause }: Pick<Finding, "cause">): boolean {
  return cause === "resource" || cause === "text";
}

export const PROBE_RULES = [
  rulesAbout<Visit>()({
    id: "differs-by-user-agent",
    severity: "warning",
    uncertain: true,
    explanation:
      "Asked again under the crawler's name, the server gives another status, redirect, directive, title, canonical or text, fewer links, added text or links, or a page that is in doubt, or refuses, empties or replaces a file that the rendered page needs. A firewall that verifies addresses may refuse only us, since we are not that crawler. Another crawler's name casts no doubt on the result.",
    fix: "Look for a rule on the User-Agent in the firewall, the CDN or the application. The access log shows what the real crawler gets.",
    bad: { "/": { forGooglebot: { status: 403 } } },
    good: { "/": {} },
    check({ probes, now, crawler: asked }) {
      const answers = probes.map((probe) => {
        const [own, other] = [answerText(probe.ours, probe, now), answerText(probe.theirs, probe, now)];
        const difference = own === "200" && other === own && contentDifference(probe);
        return { ...probe, own, other: difference ? `200 with ${difference}` : other };
      });
      const differing = answers.filter(({ own, other }) => own && other && own !== other);
      return [...groupBy(differing, (each) => laterCauseOf(each) ?? `${each.own} ${each.other}`)].map(
        ([cause, same]) => {
          const [{ own, other, ours, isOfResource }] = same;
          const names = unique(same.map(({ crawler }) => crawler.name));
          const at = clip(hrefOf(ours.url)) + (isOfResource ? ", which the page needs," : "");
          const message = `robots.txt allows ${list(names)}, but at ${at} the server answers ${other} to ${names.length > 1 ? "their names" : "its name"}, and ${own} to ours.`;
          return { cause, message, uncertain: names.includes(asked.name) };
        },
      );
    },
  }),
] as const;
