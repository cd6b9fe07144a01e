// The site's own stylesheets and scripts that fail, or that may take pages out of search.

import { isTurnedAway } from "../../core/fetcher.ts";
import { clip, count, quote } from "../../core/text.ts";
import { effectText } from "../../page/script-effect.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import type { SiteGraph, SiteResource } from "./graph.ts";

function failureOf({ answer }: SiteResource): string | undefined {
  if (answer?.status === null) return "redirects without end";
  if (answer?.isPage) return "is answered with a web page";
  if (answer?.refusedType) return `is sent as ${quote(answer.refusedType)}, which a browser refuses`;
  if (answer?.isRefusedAlone) return `answers ${answer.status} while the page is served`;
  return answer && answer.status >= 400 && !isTurnedAway(answer.status) ? `answers ${answer.status}` : undefined;
}

/** A refusal that may be only for this tester is no finding. If all are refused, no page was seen to work. */
export function areAllRefused(resources: readonly SiteResource[]): boolean {
  return (
    resources.length > 0 && resources.every((each) => isTurnedAway(each.answer?.status ?? null) && !failureOf(each))
  );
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
const STYLED = { "/": { head: '<link rel="stylesheet" href="/site.css">' } };

export const SITE_RESOURCE_RULES = [
  rulesAbout<SiteGraph>()({
    id: "broken-resource",
    severity: "warning",
    explanation:
      "One of the site's own stylesheets or scripts answers with an error, with endless redirects, with a web page or under a type that a browser refuses, so Google renders pages without it. A refusal counts only if the page is still served to this tester, but an audit in which all are refused gets no tick.",
    fix: "Deploy the file, or correct its URL or its type. If a host's rule takes the request, narrow the rule.",
    bad: STYLED,
    good: { ...STYLED, "/site.css": { headers: { "content-type": "text/css" }, text: "p { margin: 0 }" } },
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
      "One of the site's script files seems to add a noindex or to redirect, and pages that load it were not rendered. They are uncertain.",
    fix: "Check it with rendering.",
    given: { as: "folder" },
    bad: { ...SCRIPTED, "/site.js": { text: 'robotsTag.content = "noindex"' } },
    good: { ...SCRIPTED, "/site.js": { text: "menu.hidden = false" } },
    check: unrunScriptsIn,
  }),
] as const;
