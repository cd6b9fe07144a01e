// The site's own stylesheets and scripts that fail, or that may take pages out of search.

import { clip, count } from "../../core/text.ts";
import { effectText } from "../../page/script-effect.ts";
import { failureOf, STYLESHEET_EXAMPLES } from "../page/resources.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import type { SiteGraph, SiteResource } from "./graph.ts";

/** A refusal or a silence that may be only for this tester is no finding, but the file was not seen to work. */
export function countUnseen(resources: readonly SiteResource[]): number {
  return resources.filter((each) => each.answer?.unseen && !failureOf(each)).length;
}

/** The pages that load a script which seems to exclude some, and that were not rendered. */
export function unrunScriptsIn({ resources, pageAt }: SiteGraph): Problem[] {
  return resources.flatMap(({ url: script, usedBy, answer }) => {
    if (!answer?.effect) return [];
    const unrendered = usedBy.flatMap((href) => {
      const page = pageAt(href);
      return page?.state === "indexable" && page.rendering?.ran === false ? page.url : [];
    });
    const message = `The script ${clip(script)} seems to ${effectText(answer.effect)}, and was not run`;
    const heading = `${message} on ${count(unrendered.length, "page that loads", "pages that load")} it.`;
    return unrendered.map((url) => ({ url, cause: script, heading, message: `${message}.` }));
  });
}

const SCRIPTED = { "/index.html": { body: '<script src="/site.js"></script>' } };

export const SITE_RESOURCE_RULES = [
  rulesAbout<SiteGraph>()({
    id: "broken-resource",
    severity: "warning",
    explanation:
      "One of the site's own stylesheets or scripts, or a stylesheet that one imports, answers with an error, with endless redirects, with a web page or under a type that a browser refuses, or leads to a blocked URL, so Google renders pages without it. A refusal, or no answer, counts only if the page is still served to this tester. If not, it only costs the tick.",
    fix: "Deploy the file, or correct its URL or its type. If a rule of the host or of robots.txt takes the request, narrow the rule.",
    ...STYLESHEET_EXAMPLES,
    check({ resources }) {
      const failing = resources.filter(failureOf);
      const messageOf = (each: SiteResource): string =>
        `The ${each.kind} ${clip(each.url)} ${failureOf(each)}, and ${count(each.usedBy.length, "page uses", "pages use")} it.`;
      const [first, second] = failing;
      const heading = first && second && `${failing.length} stylesheets or scripts fail. ${messageOf(first)}`;
      return failing.map((each) => ({
        url: each.url,
        ...(each.answer?.rule ?? { file: each.usedBy[0], line: each.line }),
        heading,
        message: messageOf(each),
      }));
    },
  }),
  rulesAbout<SiteGraph>()({
    id: "script-may-exclude",
    severity: "note",
    explanation:
      "One of the site's script files, or one that it loads, seems to add a noindex, change the canonical or redirect, and pages that load it were not rendered. They are uncertain.",
    fix: "Check it with rendering.",
    given: { as: "folder" },
    bad: { ...SCRIPTED, "/site.js": { text: 'robotsTag.content = "noindex"' } },
    good: { ...SCRIPTED, "/site.js": { text: "menu.hidden = false" } },
    check: unrunScriptsIn,
  }),
] as const;
