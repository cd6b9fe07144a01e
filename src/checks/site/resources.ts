// The site's own stylesheets and scripts that fail.

import { isTurnedAway } from "../../core/fetcher.ts";
import { clip, count, quote } from "../../core/text.ts";
import { rulesAbout } from "../rule.ts";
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
        `The ${each.kind} ${clip(each.url)} ${failureOf(each)}, and ${count(each.pages, "page uses", "pages use")} it.`;
      const [first, second] = failing;
      const heading = first && second && `${failing.length} stylesheets or scripts fail. ${messageOf(first)}`;
      return failing.map((each) => ({
        url: each.url,
        ...(each.answer?.rule ?? { file: each.usedBy, line: each.line }),
        heading,
        message: messageOf(each),
      }));
    },
  }),
] as const;
